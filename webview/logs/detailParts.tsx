import type { ComponentChildren, VNode } from 'preact';
import { Placeholder } from '../components/placeholder';
import type { Answer } from './useAnswer';

export function Part({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <>
      <h2>{title}</h2>
      {children}
    </>
  );
}

/** Names and values. A fact without a value is left out. */
export function Facts({ facts }: { facts: (readonly [string, string | undefined])[] }): VNode {
  return (
    <dl class="facts">
      {facts.map(
        ([name, value], index) =>
          value !== undefined && (
            <div key={index}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

interface AnsweredProps<Value> {
  answer: Answer<Value>;
  children: (value: Value) => ComponentChildren;
}

export function Answered<Value>({ answer, children }: AnsweredProps<Value>): VNode {
  if (!answer) return <Placeholder icon="loading" title="Loading…" />;
  if ('value' in answer) return <>{children(answer.value)}</>;
  return (
    <Placeholder icon="error" title="The details cannot be shown" isError>
      <p>{answer.problem}</p>
    </Placeholder>
  );
}
