import path from 'node:path';
import { isBuildOutput, isSourceFileName, segmentsOf } from './sourceNames';
import type { Workspace, WorkspaceFile } from './workspace';

const MIN_LIKENESS = 0.4;
const MAX_CANDIDATES = 60;
const MAX_SEGMENTS = 40;

export interface FoundFile extends WorkspaceFile {
  likeness: number;
  /** Another file fits just as well. */
  hasTwin: boolean;
}

/** From 0 to 1: how well a file's text fits what the page has. */
export type Judge = (text: string) => number;

/**
 * The workspace's file behind a name that a page gave. The name only proposes files: their content decides, then how
 * much of the path agrees, then how near they are to `neighbours`, the files that the same site is known to come from.
 */
export async function findFile(
  workspace: Workspace,
  name: string,
  judge: Judge,
  neighbours: readonly string[] = [],
): Promise<FoundFile | undefined> {
  const segments = segmentsOf(name).slice(-MAX_SEGMENTS);
  const fileName = segments.at(-1) ?? '';
  if (!isSourceFileName(fileName)) return undefined;
  const agreement = (file: string): number => sharedStart(file.split(path.sep).reverse(), segments.toReversed());
  const nearness = (file: string): number =>
    Math.max(0, ...neighbours.map((neighbour) => sharedStart(file.split(path.sep), neighbour.split(path.sep))));
  const byPath = (a: string, b: string): number => agreement(b) - agreement(a) || nearness(b) - nearness(a);
  const isOutput = (file: WorkspaceFile): number => Number(isBuildOutput(file.name));
  // A build's page is its source with a tag or two changed, and no map leads back.
  const outputPenalty = /\.html?$/i.test(fileName) ? 0.35 : 0;
  const fitOf = (file: FoundFile): number => file.likeness - outputPenalty * isOutput(file);
  const byFit = (a: FoundFile, b: FoundFile): number =>
    fitOf(b) - fitOf(a) || isOutput(a) - isOutput(b) || byPath(a.path, b.path);

  const bestOf = async (paths: string[]): Promise<FoundFile | undefined> => {
    const likeliest = [...new Set(paths)].sort(byPath).slice(0, MAX_CANDIDATES);
    const files = await Promise.all(likeliest.map((file) => workspace.read(file)));
    const judged = files.flatMap((file) => (file ? { ...file, likeness: judge(file.text), hasTwin: false } : []));
    const [best, second] = judged.filter(({ likeness }) => likeness >= MIN_LIKENESS).sort(byFit);
    return best && { ...best, hasTwin: second !== undefined && byFit(best, second) === 0 };
  };

  const isCertain = (file: FoundFile | undefined): boolean => file?.likeness === 1 && !isOutput(file);
  const guessed = await bestOf(workspace.guesses(segments));
  if (isCertain(guessed)) return guessed;
  const withListed = async (mustBeFresh: boolean): Promise<FoundFile | undefined> =>
    bestOf([...(guessed ? [guessed.path] : []), ...(await workspace.named(fileName, mustBeFresh))]);
  const listed = await withListed(false);
  return isCertain(listed) ? listed : withListed(true);
}

function sharedStart(a: readonly string[], b: readonly string[]): number {
  const firstDifference = a.findIndex((part, index) => part !== b[index]);
  return firstDifference < 0 ? a.length : firstDifference;
}
