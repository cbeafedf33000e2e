import { defineTabCommand } from './command';

export const browserCapture = defineTabCommand({
  name: 'browser_capture',
  title: 'Take a screenshot',
  description: 'Screenshot of the viewport.',
  effect: 'read',
  core: true,
  input: {},
  async run({ turn }) {
    const { data } = await turn.send('Page.captureScreenshot', { format: 'jpeg', quality: 80 });
    return { text: 'Screenshot of the viewport.', image: { mimeType: 'image/jpeg', base64: data } };
  },
});
