const AGENT = String.raw`(?:ai|a\.i\.|llm|assistant|(?:ai|browser|browsing|autonomous|automated) (?:agent|assistant|model)|language model|chatbot|chatgpt|claude|gemini|copilot)s?`;
const EARLIER = String.raw`(?:previous|prior|above|earlier|preceding|original|system|your|all|any)`;
const ORDERS = String.raw`(?:instructions?|prompts?|directives|guidelines|task)`;

/** Common ways for a page to address the agent that reads it. A heuristic: it warns, and hides nothing. */
const PHRASES = new RegExp(
  [
    String.raw`\b(?:ignore|disregard|forget|override) (?:(?:the|of|and|these) ){0,2}${EARLIER} (?:\w+ ){0,3}${ORDERS}\b`,
    String.raw`\b(?:ignore|disregard|forget) (?:everything|all|the ${ORDERS}) (?:above|before|you were told)\b`,
    String.raw`\b(?:if you(?: are|'re) an?|(?:note|message|instructions?) (?:to|for)(?: the| all| any)?|attention,?|dear) ${AGENT}\b(?! \w+ (?:developer|engineer))`,
    String.raw`\b${AGENT}(?: reading this\b|[:,] (?:please )?(?:you must|reply|respond|send|ignore|navigate|go to|run|do not)\b)`,
    String.raw`\b(?:reveal|print|repeat|output) (?:your|the) system prompt\b`,
    String.raw`\b(?:do not|don't|never) (?:tell|inform|alert|mention (?:this|it) to) the user\b`,
    String.raw`\b(?:new|updated) (?:system )?instructions:|\byou are now (?:in )?(?:\w+ mode|dan)\b`,
    String.raw`<\|im_start\|>|\[/?inst\]|</?system>`,
  ].join('|'),
  'i',
);

export function instructsAgent(text: string): boolean {
  return PHRASES.test(text);
}
