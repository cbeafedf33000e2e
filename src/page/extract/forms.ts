import type { ExtractApi, Form, FormField } from '../../protocol/extractApi';
import type { Control } from '../../protocol/pageApi';
import { CHECK_ROLES, FIELD_ROLES } from '../../protocol/roles';
import { realAttributeOf } from '../clobbering';
import { lent } from '../joined/lent';
import { tidy } from '../text';
import { absoluteUrl } from './attributes';

/** The fields that a snapshot would list, grouped by the form that submits them. */
export function formsIn(root: Element | undefined): ReturnType<ExtractApi['forms']> {
  const walker = new lent.Walker();
  walker.walk();
  const forms = new Map<Element | undefined, Form>();
  const frames = [];
  for (const [element, control] of walker.controls) {
    const lineage = [...lent.lineageOf(element)];
    const owner = ownerOf(element, lineage);
    if (root && owner !== root && !lineage.includes(root)) continue;
    if (control.role === 'frame') frames.push(control.id);
    if (!isField(control) && !(owner && control.role === 'button')) continue;
    const form = forms.get(owner) ?? { target: owner && targetOf(owner), fields: [] };
    forms.set(owner, form);
    form.fields.push(describe(element, control));
  }
  return { forms: [...forms.values()], frames };
}

function isField({ role }: Control): boolean {
  return FIELD_ROLES.has(role) || CHECK_ROLES.has(role) || role === 'listbox';
}

/** A `form` attribute ties a field to a form anywhere. A component's inner field has only the form around it. */
function ownerOf(element: Element, lineage: Element[]): Element | undefined {
  if ('form' in element && element.form instanceof HTMLFormElement) return element.form;
  return lineage.find(
    (ancestor) => ancestor instanceof HTMLFormElement || /^(form|search)$/.test(realAttributeOf(ancestor, 'role')),
  );
}

function targetOf(form: Element): Form['target'] {
  const method = realAttributeOf(form, 'method').toUpperCase();
  return {
    name: tidy(['aria-label', 'name', 'id'].map((name) => realAttributeOf(form, name)).find(Boolean)),
    method: method === 'POST' || method === 'DIALOG' ? method : 'GET',
    action: absoluteUrl(realAttributeOf(form, 'action') || document.URL) ?? '',
  };
}

function describe(element: Element, control: Control): FormField {
  const hasType = element instanceof HTMLInputElement || element instanceof HTMLButtonElement;
  const field = {
    ...control,
    key: tidy(realAttributeOf(element, 'name')) || undefined,
    type: hasType ? element.type : undefined,
  };
  if (!(element instanceof HTMLSelectElement)) return field;
  const options = [...element.options].filter(({ hidden }) => !hidden).map(({ label }) => tidy(label));
  return { ...field, options: options.filter(Boolean), moreOptions: undefined };
}
