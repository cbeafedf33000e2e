import { PrometheusExporter, PrometheusSerializer } from '@opentelemetry/exporter-prometheus';
import { MeterProvider } from '@opentelemetry/sdk-metrics';
import type { Backend } from '../backend';

// A bundle of its own, which loads only where metrics are on.

const SECONDS = [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];

/** Starts counting, and returns the way to read the counts in Prometheus's format. Nothing here opens a socket. */
export function startMetrics({ pipeline, sessions }: Backend): () => Promise<string> {
  const reader = new PrometheusExporter({ preventServerStart: true });
  const meter = new MeterProvider({ readers: [reader] }).getMeter('tiller');

  const calls = meter.createCounter('tiller.calls', { description: 'Calls that have ended' });
  const duration = meter.createHistogram('tiller.call.duration.seconds', {
    description: 'How long calls took',
    advice: { explicitBucketBoundaries: SECONDS },
  });
  pipeline.onCallEnd.on(({ command, outcome, ms }) => {
    calls.add(1, { command, outcome });
    duration.record(ms / 1000, { command });
  });

  const opened = meter.createCounter('tiller.sessions.opened', { description: 'Sessions that have been opened' });
  sessions.onOpen.on(() => opened.add(1));
  meter
    .createObservableGauge('tiller.sessions', { description: 'Sessions that are open' })
    .addCallback((result) => result.observe(sessions.all.length));
  meter
    .createObservableGauge('tiller.tabs', { description: 'Tabs that are open' })
    .addCallback((result) => result.observe(sessions.all.flatMap(({ tabs }) => tabs).length));

  const serializer = new PrometheusSerializer();
  return async () => serializer.serialize((await reader.collect()).resourceMetrics);
}
