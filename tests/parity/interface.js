// What each server offers: every flag, tool and argument of theirs must be here. Additions are no difference.
import { ALL_CAPS, COMMANDS, helpOf, inProject, observeBoth } from './servers.js';

const flagsIn = help =>
  Object.fromEntries([...help.matchAll(/^ +(?:-\w, )?(--[\w-]+)/gm)].map(([, flag]) => [`flag ${flag}`, true]));

/** The shape of a schema, with null taken for a type or a choice like any other. */
function* argumentsOf(path, schema) {
  const variants = schema.anyOf ?? [schema];
  const choices = variants.flatMap(variant => variant.enum ?? []).filter(choice => choice !== null && choice !== 'null');
  const type = variants.map(variant => variant.type).find(name => name !== 'null');
  yield [path, type === 'integer' ? 'number' : type];
  for (const choice of choices) yield [`${path} = ${choice}`, true];
  if (schema.items) yield* argumentsOf(`${path}[]`, schema.items);
  for (const [name, inner] of Object.entries(schema.properties ?? {})) {
    if (!schema.required?.includes(name)) yield [`${path}.${name} is optional`, true];
    yield* argumentsOf(`${path}.${name}`, inner);
  }
}

export async function compare() {
  const { theirs, ours } = await observeBoth({ flags: [ALL_CAPS] }, async ({ client }) => {
    const { tools } = await client.listTools();
    return Object.fromEntries(tools.flatMap(({ name, inputSchema }) => [...argumentsOf(name, inputSchema)]));
  });
  Object.assign(theirs, flagsIn(helpOf(COMMANDS.theirs)));
  Object.assign(ours, flagsIn(helpOf(COMMANDS.ours)), flagsIn(helpOf([inProject('bin/mcp-extension')])));
  return { theirs, ours: Object.fromEntries(Object.entries(ours).filter(([key]) => key in theirs)) };
}
