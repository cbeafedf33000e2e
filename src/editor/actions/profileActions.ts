import * as vscode from 'vscode';
import * as z from 'zod';
import { listProfiles, parseProfileName } from '../../store/profiles';
import { notify } from '../notify';
import type { Workbench } from './action';
import { asPerson } from './asPerson';
import { complaintOf } from './complaintOf';
import { pickOne, type Choice } from './pickTarget';
import { startSession } from './sessionActions';

const NEW_PROFILE = Symbol('new profile');
const profileRow = z.object({ profile: z.string() });

async function profileChoices({ runtime }: Workbench): Promise<Choice<string>[]> {
  const { dataDir } = await runtime.requireOptions();
  const profiles = await listProfiles(dataDir);
  return profiles.map(({ name, holder }) => ({
    label: name,
    description: holder && `in use by ${holder}`,
    value: name,
  }));
}

async function askForName(): Promise<string | undefined> {
  const typed = await vscode.window.showInputBox({
    title: 'Tiller: New Profile',
    prompt: 'Name the profile. It keeps logins from one session to the next.',
    placeHolder: 'work',
    validateInput: (text) => complaintOf(() => parseProfileName(text.trim())),
  });
  return typed === undefined ? undefined : parseProfileName(typed.trim());
}

export async function newSessionWithProfile(workbench: Workbench): Promise<void> {
  const picked = await pickOne<string | typeof NEW_PROFILE>('New Session with Profile', [
    ...(await profileChoices(workbench)),
    { label: '$(add) New Profile…', alwaysShow: true, value: NEW_PROFILE },
  ]);
  const profile = picked === NEW_PROFILE ? await askForName() : picked;
  if (profile) await startSession(workbench, profile);
}

export function openProfile(workbench: Workbench, row: unknown): Promise<void> {
  const given = profileRow.safeParse(row).data;
  return given ? startSession(workbench, given.profile) : newSessionWithProfile(workbench);
}

export async function deleteProfile(workbench: Workbench, row: unknown): Promise<void> {
  const profile = profileRow.safeParse(row).data?.profile ?? (await pickProfileToDelete(workbench));
  if (!profile) return;
  const detail = 'Its logins, cookies and site data are deleted with it. This cannot be undone.';
  const question = `Delete the profile "${parseProfileName(profile)}"?`;
  const isSure = await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Delete');
  if (isSure) await asPerson(workbench.runtime, 'Deleting the profile', 'panel_delete_profile', { profile });
}

async function pickProfileToDelete(workbench: Workbench): Promise<string | undefined> {
  const choices = await profileChoices(workbench);
  if (choices.length === 0) notify('information', 'There are no profiles.');
  return pickOne('Delete Profile', choices);
}
