import { render } from 'preact';
import { openTab } from './actions';
import { App } from './app';
import { Client } from './client';
import { ClientContext } from './context';
import { keepFocus } from './keepFocus';
import { editorTransport } from './transport/editorTransport';
import { socketTransport } from './transport/socketTransport';
import { stopOnKey } from './views/stop/stopControls';

const client = new Client(editorTransport() ?? socketTransport());
client.onOpenRequest.on((url) => openTab(client, { url }));
client.connect();
keepFocus();
stopOnKey(client);

render(
  <ClientContext.Provider value={client}>
    <App />
  </ClientContext.Provider>,
  document.body,
);
