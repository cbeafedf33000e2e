import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Client, UiState } from './client';
import { useField } from './store';

export const ClientContext = createContext<Client | undefined>(undefined);

export function useClient(): Client {
  const client = useContext(ClientContext);
  if (!client) throw new Error('A view was rendered outside ClientContext.');
  return client;
}

export function useUiState<Key extends keyof UiState>(key: Key): UiState[Key] {
  return useField(useClient().store, key);
}
