// In Rhino, replace(), match() and search() take flags after a pattern that is a text. Only a
// script that gives some loads this, since it slows the three.

const {replace, match, search} = String.prototype;
const hasFlags = (pattern, flags) => flags !== undefined && !(pattern instanceof RegExp);
const compile = (pattern, flags) => hasFlags(pattern, flags) ? RegExp(pattern, flags) : pattern;
const quote = text => replace.call(text, /[$()*+.?[\\\]^{|}]/g, '\\$&');

ladle.define(String.prototype, {
  replace(part, other, flags) {
    return replace.call(
        this, hasFlags(part, flags) ? RegExp(quote(`${part}`), flags) : part, other);
  },
  match(pattern, flags) { return match.call(this, compile(pattern, flags)); },
  search(pattern, flags) { return search.call(this, compile(pattern, flags)); },
});
ladle.takesFlags = true;
