import { isSecretName, nameInPlaceholder } from '../secrets/secretInput';
import type { Run, RunStep } from '../store/runFormat';

/** The name of the vault's secret that a step fills in. The record keeps its `{{secret:NAME}}` as the step's text. */
export function vaultNameOf({ action, value }: Pick<RunStep, 'action' | 'value'>): string | undefined {
  const name = action === 'fill' && typeof value === 'string' ? nameInPlaceholder(value) : undefined;
  return name !== undefined && isSecretName(name) ? name.toUpperCase() : undefined;
}

/** For a place that has no vault: the secrets that `isGiven` become placeholders like the run's own. */
export function withoutVault(run: Run, isGiven: (name: string) => boolean = () => true): Run {
  const steps = run.steps.map((step) => {
    const secret = vaultNameOf(step);
    return secret !== undefined && isGiven(secret) ? { ...step, value: [{ secret }] } : step;
  });
  return { ...run, steps };
}
