// Java's String.format().

const {isJava, toJava} = ladle;

function formatNumber(value, flags, precision, conversion) {
  const isWhole = isJava(value, 'Integer') || isJava(value, 'Long');
  const isFraction = isJava(value, 'Double') || isJava(value, 'BigDecimal');
  if (conversion == 'f' ? !isFraction : !isWhole) ladle.refuseArgument(`%${conversion}`, value);
  if (conversion == 'x') return String(value.constructor.toHexString(value));
  if (!Number.isFinite(+value)) return String(value);
  const decimals = conversion == 'f' ? Number(precision ?? 6) : 0;
  const rounded = new ladle.BigDecimal(String(value)).abs().setScale(decimals, 4).toPlainString();
  let digits = String(rounded);
  if (flags.includes(',')) digits = digits.replace(/(?<=^\d+)(?=(?:\d{3})+(?!\d))/g, ',');
  if (String(value).startsWith('-')) return '-' + digits;
  return flags.includes('+') ? '+' + digits : digits;
}

// The usual conversions of java.util.Formatter.
function format(pattern, given, [decimal, grouping] = '.,') {
  const values = (given.length == 1 && Array.isArray(given[0]) ? given[0] : given).map(toJava);
  let next = 0;
  return pattern.replace(
      /%(?:(\d+)\$)?([-+0,]*)(\d*)(?:\.(\d+))?([^]?)/g,
      (whole, place, flags, width, precision, conversion) => {
        if (conversion == '%') return '%';
        if (conversion == 'n') return '\n';
        if (!/[sSdfxX]/.test(conversion)) ladle.lackForm(`String.format("${whole}")`);
        const value = values[place ? place - 1 : next++], kind = conversion.toLowerCase();
        if (value === undefined) ladle.refuseArgument('String.format', whole);
        let shown = String(value).slice(0, precision);
        if (kind != 's' && value !== null) {
          shown = formatNumber(value, flags, precision, kind)
                      .replace(/[.,]/g, symbol => symbol == '.' ? decimal : grouping);
        }
        if (conversion != kind) shown = shown.toUpperCase();
        if (flags.includes('-')) return shown.padEnd(width);
        if (!flags.includes('0')) return shown.padStart(width);
        return shown.replace(
            /^[-+]?/, sign => sign + '0'.repeat(Math.max(width - shown.length, 0)));
      });
}

ladle.formatText = format;
