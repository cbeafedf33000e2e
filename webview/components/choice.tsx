import type { VNode } from 'preact';
import { Icon } from './icon';

interface Props<Value extends string> {
  label: string;
  value: Value;
  /** Each value with its name, in order. */
  choices: readonly (readonly [Value, string])[];
  onChange: (value: Value) => void;
}

export function Choice<Value extends string>({ label, value, choices, onChange }: Props<Value>): VNode {
  const choose = (index: number): void => onChange(choices[index]?.[0] ?? value);
  return (
    <div class="select">
      <select aria-label={label} value={value} onChange={({ currentTarget }) => choose(currentTarget.selectedIndex)}>
        {choices.map(([choice, name]) => (
          <option key={choice} value={choice}>
            {name}
          </option>
        ))}
      </select>
      <Icon name="chevron-down" />
    </div>
  );
}
