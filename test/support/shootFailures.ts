import { beforeEach } from 'vitest';

/** Keeps a picture of what each failing test of the suite left on the screen. */
export function shootFailures(shoot: (name: string) => Promise<unknown>): void {
  beforeEach(({ onTestFailed, task }) => {
    onTestFailed(async () => void (await shoot(`failed-${task.id}`)));
  });
}
