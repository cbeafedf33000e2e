import { shapeOf } from '../../protocol/volatileText';
import type { RunRequest, RunStep } from '../../store/runFormat';
import { describeRequest, describeStatus, hasFailed, quote } from '../describeStep';

export interface StepPair {
  recorded: RunStep;
  replayed: RunStep;
}

export interface Change {
  /** `mended` is a fault of the run that the replay did not have. */
  kind: 'failed' | 'mended' | 'fault' | 'changed';
  text: string;
}

/** How one step's exceptions and requests differ. Timing may move them to another step, which is no difference. */
export function compareEffects({ recorded, replayed }: StepPair, all: StepPair[]): Change[] {
  const [before, after] = [all.map((pair) => pair.recorded), all.map((pair) => pair.replayed)];
  const missingFrom = (steps: RunStep[], own: string[] = []): string[] => {
    const known = new Set(steps.flatMap(({ exceptions = [] }) => exceptions.map(shapeOf)));
    return own.filter((text) => !known.has(shapeOf(text)));
  };
  const index = before.indexOf(recorded);
  const near = (steps: RunStep[]): RunRequest[] =>
    steps.slice(Math.max(0, index - 1), index + 2).flatMap(({ requests = [] }) => requests);
  const { requests: old = [] } = recorded;
  const { requests: now = [] } = replayed;
  const isNewFailure = (request: RunRequest): boolean =>
    hasFailed(request) &&
    !old.some((other) => isSameCall(request, other)) &&
    !near(before).some((other) => isSameCall(request, other) && isSameAnswer(request, other));

  return [
    ...missingFrom(after, recorded.exceptions).map((text): Change => ({
      kind: 'mended',
      text: `exception gone: ${quote(text)}`,
    })),
    ...missingFrom(before, replayed.exceptions).map((text): Change => ({
      kind: 'fault',
      text: `new exception: ${quote(text)}`,
    })),
    ...old.flatMap((request) => changeOf(request, now, near(after)) ?? []),
    ...now.filter(isNewFailure).map((request): Change => {
      return { kind: 'fault', text: `${describeRequest(request)} fails: ${describeStatus(request.status)}` };
    }),
  ];
}

function changeOf(request: RunRequest, inStep: RunRequest[], nearby: RunRequest[]): Change | undefined {
  const own = inStep.filter((other) => isSameCall(request, other));
  const answers = own.length > 0 ? own : nearby.filter((other) => isSameCall(request, other));
  if (answers.some((other) => isSameAnswer(request, other))) return undefined;
  const [answer] = answers;
  const subject = describeRequest(request);
  const was = describeStatus(request.status);
  if (answer) {
    const kind = hasFailed(answer) ? 'fault' : hasFailed(request) ? 'mended' : 'changed';
    return { kind, text: `${subject} was ${was}, now ${describeStatus(answer.status)}` };
  }
  // A page that polls or caches does not fetch the same things each time.
  if (request.method === 'GET' && !hasFailed(request)) return undefined;
  return { kind: hasFailed(request) ? 'mended' : 'changed', text: `${subject} was ${was}, and is no longer sent` };
}

function isSameCall(one: RunRequest, other: RunRequest): boolean {
  return one.method === other.method && one.url === other.url;
}

/** A fresh browser has no cache to be told "not modified" about. */
function isSameAnswer(one: RunRequest, other: RunRequest): boolean {
  const plain = ({ status }: RunRequest): number => (status === 304 ? 200 : status);
  return plain(one) === plain(other);
}
