import type { VNode } from 'preact';

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

export function TextFilter({ label, value, onChange }: Props): VNode {
  return (
    <input
      class="field text-filter"
      type="search"
      aria-label={label}
      placeholder="Filter (e.g. text, -exclude)"
      spellcheck={false}
      autocapitalize="off"
      value={value}
      onInput={({ currentTarget }) => onChange(currentTarget.value)}
    />
  );
}

/** Every word must be there, in any case, and none that follows a minus sign. */
export function matcherOf(filter: string): (text: string) => boolean {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => {
    const lowered = text.toLowerCase();
    return words.every((word) => (/^-./.test(word) ? !lowered.includes(word.slice(1)) : lowered.includes(word)));
  };
}
