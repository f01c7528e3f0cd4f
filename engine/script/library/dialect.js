// Runs scripts written for Rhino, and finds the places of their errors.

const TOKEN = new RegExp(
    [
      /(\s+|\/\/.*|\/\*[^]*?\*\/)/,
      /"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*'|`(?:[^`\\]|\\[^])*`/,
      /[\p{ID_Continue}$]+|=>|\+\+|--|[^]/u,
    ].map(part => part.source)
        .join('|'),
    'uy');
const REGEX = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/\w*/y;
const ENDS_VALUE = /(?:[\p{ID_Continue}$)\]"'`]|\+\+|--)$/u;
const STARTS_VALUE = /^(?:return|typeof|case|in|of|throw|void|delete|else|do)$/;
const STARTS_BLOCK = /^(?:if|for|each|while|switch|catch|with)$/;
const PLACE = 'script:';

// Each token has the space and comments before it, so that lines keep their numbers.
function tokenize(source) {
  const tokens = [];
  let space = '', line = 1, last = '';
  for (let at = 0; at < source.length;) {
    TOKEN.lastIndex = REGEX.lastIndex = at;
    let [text, blank] = TOKEN.exec(source);
    if (text == '/' && (!ENDS_VALUE.test(last) || STARTS_VALUE.test(last)))
      text = REGEX.exec(source)?.[0] ?? text;
    if (blank == null) tokens.push({space, text: last = text, line});
    space = blank == null ? '' : space + text;
    line += text.split('\n').length - 1;
    at += text.length;
  }
  return tokens;
}

// Gives each token the bracket that it is in. A closing one is in its own.
function nest(tokens) {
  let open = {inFunction: false}, closed = null;
  tokens.forEach((token, i) => {
    const before = tokens[i - 1]?.text;
    const startsFunction = token.text == '{' &&
        (before == '=>' || (before == ')' && !STARTS_BLOCK.test(closed?.after)));
    if (/^[([{]$/.test(token.text))
      open = {outer: open, after: before, inFunction: open.inFunction || startsFunction};
    token.bracket = open;
    if (/^[)\]}]$/.test(token.text) && open.outer) [closed, open] = [open, open.outer];
  });
  return tokens;
}

// With `bare`, the declarations outside functions become assignments.
function translate(source, name, bare) {
  return nest(tokenize(source))
      .map(({space, text, line, bracket}, i, tokens) => {
        const next = tokens[i + 1]?.text ?? '';
        if (tokens[i - 1]?.text == '.' || next == ':') return space + text;
        if (text == 'const' || (text == 'let' && !bracket.outer && /^[\p{ID_Start}$_]/u.test(next)))
          text = 'var';
        if (text == 'var' && bare && !bracket.inFunction)
          text = /^[[{]/.test(next) ? '0,' : '';
        else if (text == 'each' && tokens[i - 1]?.text == 'for')
          text = '';
        else if (text == 'in' && bracket.after == 'each' && !bracket.iterates)
          bracket.iterates = text = 'of $ladle.each(';
        else if (text == ')' && bracket.iterates)
          text = '))';
        else if (text == 'throw' && !tokens[i + 1]?.space.includes('\n'))
          text = `throw $ladle.thrownAt = ${JSON.stringify([name, line])},`;
        return space + text;
      })
      .join('');
}

const helpers = {
  each: values => Object.values(values ?? {})
};
Object.defineProperty(globalThis, '$ladle', {value: helpers});

ladle.run = (source, name) => ladle.evaluate(translate(source, name, false), PLACE + name);

// Returns the script as a function, which is compiled once, though its variables are global.
ladle.compile = (source, name) => {
  try {
    ladle.evaluate('throw $ladle;' + translate(source, name, false), PLACE + name);
  } catch (thrown) {
    if (thrown !== helpers) throw thrown;
  }
  return ladle.evaluate(`(function () {${translate(source, name, true)}\n})`, PLACE + name);
};

ladle.isVariable = name => {
  try {
    return /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(name) &&
        !!new Function(`'use strict'; var ${name}`);
  } catch {
    return false;
  }
};

// "script:line: message", as compilers put it.
ladle.describe = thrown => {
  let place = helpers.thrownAt;
  if (thrown instanceof Error) {
    place = thrown.sourceURL?.startsWith(PLACE) ?
        [thrown.sourceURL.slice(PLACE.length), thrown.line] :
        new RegExp(`@${PLACE}(.*):(\\d+):\\d+$`, 'm').exec(thrown.stack)?.slice(1);
  }
  helpers.thrownAt = null;
  return [place?.join(':'), thrown?.name == 'Error' ? thrown.message : String(thrown)]
      .filter(Boolean)
      .join(': ');
};

// For a function that C calls.
ladle.guard = work => (...given) => {
  try {
    return work(...given);
  } catch (thrown) {
    throw ladle.describe(thrown);
  }
};

// Hidden from `for … in`, as Rhino has them.
ladle.define = (object, members) => {
  for (const [name, value] of Object.entries(members))
    Object.defineProperty(object, name, {value, writable: true, configurable: true});
};
