// Desktop VS Code stays open for as long as its test suite runs. This one runs until the test hangs up.
const vscode = require('vscode');

exports.run = async () => {
  const { finished } = await vscode.extensions.getExtension('tiller-test.driver').activate();
  await finished;
};
