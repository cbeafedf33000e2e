import * as z from 'zod';
import { optionsSchema } from '../../protocol/options';

type OptionKey = keyof typeof optionsSchema.shape;
type OptionKind = 'boolean' | 'number' | 'choice' | 'list' | 'path' | 'text';

/** One option, under each of its names. */
export interface OptionInfo {
  readonly key: OptionKey;
  readonly variable: string;
  readonly flag: string;
  readonly kind: OptionKind;
  readonly choices: readonly string[];
  readonly description: string;
  readonly defaultValue: unknown;
  readonly schema: z.ZodType;
}

export const VARIABLE_PREFIX = 'TILLER_';

/** An option that names a file or a folder says so by how its key ends. */
const PATH_KEY = /(Path|Dir|File)$/;

function kindOf(key: string, type: z.core.$ZodType): OptionKind {
  if (type instanceof z.ZodBoolean) return 'boolean';
  if (type instanceof z.ZodNumber) return 'number';
  if (type instanceof z.ZodEnum) return 'choice';
  if (type instanceof z.ZodArray) return 'list';
  return PATH_KEY.test(key) ? 'path' : 'text';
}

function describeOption(key: OptionKey): OptionInfo {
  const schema: z.ZodType = optionsSchema.shape[key];
  const type = schema instanceof z.ZodDefault || schema instanceof z.ZodOptional ? schema.unwrap() : schema;
  const words = key.split(/(?=[A-Z])/);
  return {
    key,
    variable: VARIABLE_PREFIX + words.join('_').toUpperCase(),
    flag: `--${words.join('-').toLowerCase()}`,
    kind: kindOf(key, type),
    choices: type instanceof z.ZodEnum ? type.options.map(String) : [],
    description: schema.description ?? '',
    defaultValue: schema instanceof z.ZodDefault ? schema.def.defaultValue : undefined,
    schema,
  };
}

export const OPTION_CATALOG: readonly OptionInfo[] = optionsSchema.keyof().options.map(describeOption);

export function findOption(key: string): OptionInfo | undefined {
  return OPTION_CATALOG.find((option) => option.key === key);
}
