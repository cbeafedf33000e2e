import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { describeProblem, type AuditVerdict } from '../../../src/protocol/audit';
import { messageOf } from '../../../src/protocol/errors';
import { Icon } from '../../components/icon';
import { useClient } from '../../context';
import { formatClock, formatCount } from '../../logs/format';

type Check = { verdict: AuditVerdict; at: number } | { failure: string };

/** Whether the whole log verifies. That reads every file, so it is done as the view opens and on request. */
export function Verdict({ hasEntries }: { hasEntries: boolean | undefined }): VNode {
  const client = useClient();
  const [check, setCheck] = useState<Check>();
  const verify = (): void => {
    setCheck(undefined);
    client.call('audit_verify', {}).then(
      (verdict) => setCheck({ verdict, at: Date.now() }),
      (error: unknown) => setCheck({ failure: messageOf(error) }),
    );
  };
  useEffect(() => {
    if (hasEntries !== undefined) verify();
  }, [hasEntries]);
  const { icon, lead, text, isAlarm } = wordsOf(check);
  return (
    <div class="control-row verdict" data-state={isAlarm ? 'alarm' : undefined}>
      <Icon name={icon} />
      <p role="status">
        <strong>{lead}</strong> {text}
      </p>
      <button type="button" class="button secondary" onClick={verify}>
        Verify Again
      </button>
    </div>
  );
}

function wordsOf(check: Check | undefined): { icon: string; lead: string; text?: string; isAlarm?: boolean } {
  if (!check) return { icon: 'loading', lead: 'Verifying…' };
  if ('failure' in check) return { icon: 'error', lead: 'Not verified.', text: check.failure, isAlarm: true };
  const { problems, problemCount, last } = check.verdict;
  const [problem] = problems;
  if (!problem) {
    const text = `Verified up to entry ${formatCount(last?.seq ?? 0)} at ${formatClock(check.at)}.`;
    return { icon: 'verified', lead: 'Whole.', text };
  }
  if (problem.kind === 'absent') return { icon: 'info', lead: 'Nothing to verify.', text: problem.message };
  const more = problemCount > 1 ? ` tiller audit verify lists ${formatCount(problemCount - 1)} more.` : '';
  return { icon: 'error', lead: 'Not whole.', text: describeProblem(problem) + more, isAlarm: true };
}
