const response = await fetch(`http://127.0.0.1:${process.env.TILLER_PORT}/health`);
process.exitCode = response.ok ? 0 : 1;
