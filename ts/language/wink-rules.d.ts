declare module 'wink-pos-tagger/src/rules-engine.js' {
  namespace applyContextRules {
    interface Token {
      value: string;
      normal: string;
      pos: string;
    }
  }
  /** Changes each token's `pos` to another of its candidates where its neighbours call for it. */
  function applyContextRules(tokens: applyContextRules.Token[], candidates: string[][]): void;
  export = applyContextRules;
}
