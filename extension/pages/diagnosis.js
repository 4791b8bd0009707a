// The extension's side of `mcp-extension doctor`: the first broken link, with its fix.

/** @param {{hostProblem: string, lastRefusal: string, sessions: unknown[], pairings: {port: number}[]}} status */
export function diagnose({ hostProblem, lastRefusal, sessions, pairings }) {
  if (lastRefusal) return { broken: true, text: lastRefusal };
  if (sessions.length) return { broken: false, text: '' };
  if (!hostProblem) return { broken: false, text: 'Ready. No agent is connected; one that has no grant will ask you for a tab.' };
  if (pairings.length)
    return { broken: false, text: `Waiting for a paired relay on port ${pairings.map(({ port }) => port).join(', ')}.` };
  const cause = /not found/i.test(hostProblem)
    ? 'The native host is not registered with this browser.'
    : `The native host is not running: ${hostProblem}`;
  return { broken: true, text: `${cause} Run “mcp-extension install”, or pair a relay under Grants and activity.` };
}
