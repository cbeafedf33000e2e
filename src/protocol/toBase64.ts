// For the page's script and the UI. This folder is also compiled without the DOM's types, so it names what it uses.
declare const FileReader: new () => {
  result: string;
  error: unknown;
  onload: () => void;
  onerror: () => void;
  readAsDataURL(blob: Blob): void;
};

export function toBase64(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    // A media type may hold a comma, and Base64 never does.
    reader.onload = () => resolve(blob.size === 0 ? '' : reader.result.slice(reader.result.lastIndexOf(',') + 1));
    reader.onerror = () => reject(new Error('The data could not be read.', { cause: reader.error }));
    reader.readAsDataURL(blob);
  });
}
