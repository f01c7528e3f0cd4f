/* Java 8's encodings, each with the table of iconv or ICU that is nearest to Java's own. */

#include "value/charsets.h"

/* clang-format off */
static const LadleRemap gbk[] = { { 0x20ac, 0xe76c }, { 0x2641, 0x2295 }, { 0 } };
static const LadleRemap big5[] = {
  { 0x2022, 0x2027 }, { 0xff64, 0xfe51 }, { 0xff3f, 0x2574 }, { 0x203e, 0x00af },
  { 0x223c, 0xff5e }, { 0x2641, 0x2295 }, { 0x2609, 0x2299 }, { 0x2571, 0xff0f },
  { 0x2572, 0xff3c }, { 0xff0f, 0x2215 }, { 0xff3c, 0xfe68 }, { 0x00a5, 0xffe5 },
  { 0x00a2, 0xffe0 }, { 0x00a3, 0xffe1 }, { 0 }
};
static const LadleRemap windows_big5[] = {
  { 0x2027, 0x2022 }, { 0xfe51, 0xff64 }, { 0x00af, 0x203e }, { 0xff5e, 0x223c },
  { 0x2295, 0x2641 }, { 0x2299, 0x2609 }, { 0x2215, 0xff0f }, { 0xfe68, 0xff3c },
  { 0xffe5, 0x00a5 }, { 0xffe0, 0x00a2 }, { 0xffe1, 0x00a3 }, { 0 }
};
static const LadleRemap dash[] = { { 0x2014, 0x2015 }, { 0 } };
static const LadleRemap shift_jis[] = {
  { 0x005c, 0x00a5 }, { 0x007e, 0x203e }, { 0x2014, 0x2015 }, { 0 }
};
static const LadleRemap jis_roman[] = { { 0x005c, 0x00a5 }, { 0x007e, 0x203e }, { 0 } };
static const LadleRemap jis_signs[] = {
  { 0x2014, 0x2015 }, { 0x301c, 0xff5e }, { 0x2016, 0x2225 }, { 0x2212, 0xff0d },
  { 0x00a2, 0xffe0 }, { 0x00a3, 0xffe1 }, { 0x00ac, 0xffe2 }, { 0 }
};
static const LadleRemap ibm_jis[] = {
  { 0x00a5, 0x005c }, { 0x203e, 0x007e }, { 0x2014, 0x2015 }, { 0x301c, 0xff5e },
  { 0x2016, 0x2225 }, { 0x2212, 0xff0d }, { 0x00a6, 0xffe4 }, { 0 }
};
static const LadleRemap ibm_jis_ascii[] = {
  { 0x001a, 0x001c }, { 0x001c, 0x007f }, { 0x007f, 0x001a }, { 0x2014, 0x2015 },
  { 0x301c, 0xff5e }, { 0x2016, 0x2225 }, { 0x2212, 0xff0d }, { 0x00a6, 0xffe4 }, { 0 }
};
static const LadleRemap solaris_jis[] = {
  { 0x001a, 0x001c }, { 0x001c, 0x007f }, { 0x007f, 0x001a }, { 0x301c, 0xff5e },
  { 0x2016, 0x2225 }, { 0x2212, 0xff0d }, { 0x00a2, 0xffe0 }, { 0x00a3, 0xffe1 },
  { 0x00ac, 0xffe2 }, { 0 }
};
static const LadleRemap ibm_korean[] = {
  { 0x30fb, 0x00b7 }, { 0x2010, 0x00ad }, { 0x2014, 0x2015 }, { 0x301c, 0x223c },
  { 0x02dc, 0xff5e }, { 0 }
};
static const LadleRemap johab[] = { { 0x005c, 0x20a9 }, { 0 } };
static const LadleRemap ebcdic[] = { { 0x000a, 0x0085 }, { 0 } };
static const LadleRemap ebcdic_unix[] = { { 0x000a, 0x0085 }, { 0x0085, 0x000a }, { 0 } };
static const LadleRemap dos_controls[] = {
  { 0x001a, 0x001c }, { 0x001c, 0x007f }, { 0x007f, 0x001a }, { 0 }
};
static const LadleRemap mac_iceland[] = {
  { 0x00dd, 0x2020 }, { 0x2126, 0x03a9 }, { 0x2206, 0x0394 }, { 0x2013, 0x2014 },
  { 0x2014, 0x2013 }, { 0x25ca, 0x25c6 }, { 0x00d0, 0x0110 }, { 0x00f0, 0x0111 },
  { 0x00fd, 0x2021 }, { 0 }
};

static const LadleCharset charsets[] = {
  { "Big5 csBig5", .icu = "windows-950-2000", .remaps = big5 },
  { "Big5-HKSCS Big5_HKSCS big5-hkscs big5hk big5hkscs", .iconv = "BIG5-HKSCS" },
  { "CESU-8 CESU8 csCESU-8", .icu = "CESU-8" },
  { "EUC-JP Extended_UNIX_Code_Packed_Format_for_Japanese csEUCPkdFmtjapanese euc_jp eucjis "
    "eucjp x-euc-jp x-eucjp", .iconv = "EUC-JP", .remaps = dash },
  { "EUC-KR 5601 csEUCKR euc_kr euckr ks_c_5601-1987 ksc5601 ksc5601-1987 ksc5601_1987 ksc_5601",
    .iconv = "EUC-KR" },
  { "GB18030 gb18030-2022", .iconv = "GB18030" },
  { "GB2312 EUC_CN euc-cn euccn gb2312 gb2312-1980 gb2312-80 x-EUC-CN", .iconv = "GB2312" },
  { "GBK CP936 windows-936", .icu = "windows-936-2000", .remaps = gbk },
  { "IBM-Thai 838 cp838 ibm-838 ibm838", .icu = "ibm-838_P100-1995", .remaps = ebcdic },
  { "IBM00858 858 PC-Multilingual-850+euro ccsid00858 cp00858 cp858", .iconv = "858" },
  { "IBM01140 1140 ccsid01140 cp01140 cp1140 ebcdic-us-037+euro",
    .iconv = "cp1140", .remaps = ebcdic },
  { "IBM01141 1141 ccsid01141 cp01141 cp1141 ebcdic-de-273+euro",
    .iconv = "cp1141", .remaps = ebcdic },
  { "IBM01142 1142 ccsid01142 cp01142 cp1142 ebcdic-dk-277+euro ebcdic-no-277+euro",
    .iconv = "cp1142", .remaps = ebcdic },
  { "IBM01143 1143 ccsid01143 cp01143 cp1143 ebcdic-fi-278+euro ebcdic-se-278+euro",
    .iconv = "cp1143", .remaps = ebcdic },
  { "IBM01144 1144 ccsid01144 cp01144 cp1144 ebcdic-it-280+euro",
    .iconv = "cp1144", .remaps = ebcdic },
  { "IBM01145 1145 ccsid01145 cp01145 cp1145 ebcdic-es-284+euro",
    .iconv = "cp1145", .remaps = ebcdic },
  { "IBM01146 1146 ccsid01146 cp01146 cp1146 ebcdic-gb-285+euro",
    .iconv = "cp1146", .remaps = ebcdic },
  { "IBM01147 1147 ccsid01147 cp01147 cp1147 ebcdic-fr-277+euro",
    .iconv = "cp1147", .remaps = ebcdic },
  { "IBM01148 1148 ccsid01148 cp01148 cp1148 ebcdic-international-500+euro",
    .iconv = "cp1148", .remaps = ebcdic },
  { "IBM01149 1149 ccsid01149 cp01149 cp1149 ebcdic-s-871+euro",
    .iconv = "cp1149", .remaps = ebcdic },
  { "IBM037 037 cp037 cpibm37 cs-ebcdic-cp-ca cs-ebcdic-cp-nl cs-ebcdic-cp-us cs-ebcdic-cp-wt "
    "csIBM037 ebcdic-cp-ca ebcdic-cp-nl ebcdic-cp-us ebcdic-cp-wt ibm-037 ibm-37 ibm037",
    .iconv = "IBM037", .remaps = ebcdic },
  { "IBM1026 1026 cp1026 ibm-1026 ibm1026", .icu = "ibm-1026_P100-1995", .remaps = ebcdic },
  { "IBM1047 1047 cp1047 ibm-1047", .iconv = "IBM1047", .remaps = ebcdic_unix },
  { "IBM273 273 cp273 ibm-273 ibm273", .iconv = "IBM273", .remaps = ebcdic },
  { "IBM277 277 cp277 ibm-277 ibm277", .iconv = "IBM277", .remaps = ebcdic },
  { "IBM278 278 cp278 csIBM278 ebcdic-cp-se ebcdic-sv ibm-278 ibm278",
    .icu = "ibm-278_P100-1995", .remaps = ebcdic },
  { "IBM280 280 cp280 ibm-280 ibm280", .iconv = "IBM280", .remaps = ebcdic },
  { "IBM284 284 cp284 cpibm284 csIBM284 ibm-284 ibm284", .iconv = "IBM284", .remaps = ebcdic },
  { "IBM285 285 cp285 cpibm285 csIBM285 ebcdic-cp-gb ebcdic-gb ibm-285 ibm285",
    .icu = "ibm-285_P100-1995", .remaps = ebcdic },
  { "IBM290 290 EBCDIC-JP-kana cp290 csIBM290 ibm-290 ibm290", .icu = "ibm-290_P100-1995" },
  { "IBM297 297 cp297 cpibm297 csIBM297 ebcdic-cp-fr ibm-297 ibm297",
    .iconv = "IBM297", .remaps = ebcdic },
  { "IBM420 420 cp420 csIBM420 ebcdic-cp-ar1 ibm-420 ibm420",
    .icu = "ibm-420_X120-1999", .remaps = ebcdic },
  { "IBM424 424 cp424 csIBM424 ebcdic-cp-he ibm-424 ibm424",
    .icu = "ibm-424_P100-1995", .remaps = ebcdic },
  { "IBM437 437 cp437 cspc8codepage437 ibm-437 ibm437 windows-437", .iconv = "IBM437" },
  { "IBM500 500 cp500 csIBM500 ebcdic-cp-bh ebcdic-cp-ch ibm-500 ibm500",
    .iconv = "IBM500", .remaps = ebcdic },
  { "IBM775 775 cp775 ibm-775 ibm775", .iconv = "IBM775" },
  { "IBM850 850 cp850 cspc850multilingual ibm-850 ibm850", .iconv = "IBM850" },
  { "IBM852 852 cp852 csPCp852 ibm-852 ibm852", .iconv = "IBM852" },
  { "IBM855 855 cp855 cspcp855 ibm-855 ibm855", .iconv = "IBM855" },
  { "IBM857 857 cp857 csIBM857 ibm-857 ibm857", .iconv = "IBM857" },
  { "IBM860 860 cp860 csIBM860 ibm-860 ibm860", .iconv = "IBM860" },
  { "IBM861 861 cp-is cp861 csIBM861 ibm-861 ibm861", .iconv = "IBM861" },
  { "IBM862 862 cp862 csIBM862 cspc862latinhebrew ibm-862 ibm862", .iconv = "IBM862" },
  { "IBM863 863 cp863 csIBM863 ibm-863 ibm863", .iconv = "IBM863" },
  { "IBM864 864 cp864 csIBM864 ibm-864 ibm864", .iconv = "IBM864" },
  { "IBM865 865 cp865 csIBM865 ibm-865 ibm865", .iconv = "IBM865" },
  { "IBM866 866 cp866 csIBM866 ibm-866 ibm866", .iconv = "IBM866" },
  { "IBM868 868 cp-ar cp868 csIBM868 ibm-868 ibm868",
    .icu = "ibm-868_P100-1995", .remaps = dos_controls },
  { "IBM869 869 cp-gr cp869 csIBM869 ibm-869 ibm869", .iconv = "IBM869" },
  { "IBM870 870 cp870 csIBM870 ebcdic-cp-roece ebcdic-cp-yu ibm-870 ibm870",
    .icu = "ibm-870_P100-1995", .remaps = ebcdic },
  { "IBM871 871 cp871 csIBM871 ebcdic-cp-is ibm-871 ibm871",
    .icu = "ibm-871_P100-1995", .remaps = ebcdic },
  { "IBM918 918 cp918 ebcdic-cp-ar2 ibm-918", .icu = "ibm-918_P100-1995", .remaps = ebcdic },
  { "ISO-2022-CN ISO2022CN csISO2022CN", .iconv = "ISO-2022-CN" },
  { "ISO-2022-JP csISO2022JP csjisencoding iso2022jp jis jis_encoding", .iconv = "ISO-2022-JP" },
  { "ISO-2022-JP-2 csISO2022JP2 iso2022jp2", .iconv = "ISO-2022-JP-2" },
  { "ISO-2022-KR ISO2022KR csISO2022KR", .iconv = "ISO-2022-KR" },
  { "ISO-8859-1 819 8859_1 IBM-819 IBM819 ISO8859-1 ISO8859_1 ISO_8859-1 ISO_8859-1:1987 "
    "ISO_8859_1 cp819 csISOLatin1 iso-ir-100 l1 latin1", .iconv = "ISO-8859-1" },
  { "ISO-8859-13 8859_13 ISO8859-13 iso8859_13 iso_8859-13", .iconv = "ISO-8859-13" },
  { "ISO-8859-15 8859_15 923 IBM-923 IBM923 ISO-8859-15 ISO8859-15 ISO8859_15 ISO8859_15_FDIS "
    "ISO_8859-15 L9 LATIN0 LATIN9 cp923 csISOlatin0 csISOlatin9", .iconv = "ISO-8859-15" },
  { "ISO-8859-2 8859_2 912 ISO8859-2 ISO_8859-2 ISO_8859-2:1987 cp912 csISOLatin2 ibm-912 "
    "ibm912 iso-ir-101 iso8859_2 l2 latin2", .iconv = "ISO-8859-2" },
  { "ISO-8859-3 8859_3 913 ISO8859-3 ISO_8859-3 ISO_8859-3:1988 cp913 csISOLatin3 ibm-913 "
    "ibm913 iso-ir-109 iso8859_3 l3 latin3", .iconv = "ISO-8859-3" },
  { "ISO-8859-4 8859_4 914 ISO_8859-4 ISO_8859-4:1988 cp914 csISOLatin4 ibm-914 ibm914 "
    "iso-ir-110 iso8859-4 iso8859_4 l4 latin4", .iconv = "ISO-8859-4" },
  { "ISO-8859-5 8859_5 915 ISO8859-5 ISO_8859-5 ISO_8859-5:1988 cp915 csISOLatinCyrillic "
    "cyrillic ibm-915 ibm915 iso-ir-144 iso8859_5", .iconv = "ISO-8859-5" },
  { "ISO-8859-6 1089 8859_6 ASMO-708 ECMA-114 ISO8859-6 ISO_8859-6 ISO_8859-6:1987 arabic "
    "cp1089 csISOLatinArabic ibm-1089 ibm1089 iso-ir-127 iso8859_6", .iconv = "ISO-8859-6" },
  { "ISO-8859-7 813 8859_7 ECMA-118 ELOT_928 ISO_8859-7 ISO_8859-7:1987 cp813 csISOLatinGreek "
    "greek greek8 ibm-813 ibm813 iso-ir-126 iso8859-7 iso8859_7 sun_eu_greek",
    .iconv = "ISO-8859-7" },
  { "ISO-8859-8 8859_8 916 ISO8859-8 ISO_8859-8 ISO_8859-8:1988 cp916 csISOLatinHebrew hebrew "
    "ibm-916 ibm916 iso-ir-138 iso8859_8", .iconv = "ISO-8859-8" },
  { "ISO-8859-9 8859_9 920 ISO8859-9 ISO_8859-9 ISO_8859-9:1989 cp920 csISOLatin5 ibm-920 "
    "ibm920 iso-ir-148 iso8859_9 l5 latin5", .iconv = "ISO-8859-9" },
  { "JIS_X0201 JIS0201 JIS_X0201 X0201 csHalfWidthKatakana" },
  { "JIS_X0212-1990 JIS0212 csISO159JISX02121990 iso-ir-159 jis_x0212-1990 x0212" },
  { "KOI8-R cskoi8r koi8 koi8_r", .iconv = "KOI8-R" },
  { "KOI8-U koi8_u", .iconv = "KOI8-U" },
  { "Shift_JIS csShiftJIS ms_kanji shift-jis shift_jis sjis x-sjis",
    .iconv = "Shift_JIS", .remaps = shift_jis },
  { "TIS-620 tis620 tis620.2533", .icu = "windows-874-2000" },
  { "US-ASCII 646 ANSI_X3.4-1968 ANSI_X3.4-1986 ASCII IBM367 ISO646-US ISO_646.irv:1991 ascii7 "
    "cp367 csASCII default iso-ir-6 iso_646.irv:1983 us", .iconv = "US-ASCII" },
  { "UTF-16 UTF_16 UnicodeBig unicode utf16", .iconv = "UTF-16BE", .has_mark = TRUE },
  { "UTF-16BE ISO-10646-UCS-2 UTF_16BE UnicodeBigUnmarked X-UTF-16BE", .iconv = "UTF-16BE" },
  { "UTF-16LE UTF_16LE UnicodeLittleUnmarked X-UTF-16LE", .iconv = "UTF-16LE" },
  { "UTF-32 UTF32 UTF_32", .iconv = "UTF-32BE" },
  { "UTF-32BE UTF_32BE X-UTF-32BE", .iconv = "UTF-32BE" },
  { "UTF-32LE UTF_32LE X-UTF-32LE", .iconv = "UTF-32LE" },
  { "UTF-8 UTF8 unicode-1-1-utf-8", .iconv = "UTF-8" },
  { "windows-1250 cp1250 cp5346", .iconv = "windows-1250" },
  { "windows-1251 ansi-1251 cp1251 cp5347", .iconv = "windows-1251" },
  { "windows-1252 cp1252 cp5348", .iconv = "windows-1252" },
  { "windows-1253 cp1253 cp5349", .iconv = "windows-1253" },
  { "windows-1254 cp1254 cp5350", .iconv = "windows-1254" },
  { "windows-1255 cp1255", .icu = "windows-1255" },
  { "windows-1256 cp1256", .iconv = "windows-1256" },
  { "windows-1257 cp1257 cp5353", .iconv = "windows-1257" },
  { "windows-1258 cp1258", .icu = "windows-1258" },
  { "windows-31j MS932 csWindows31J windows-932", .iconv = "windows-31j" },
  { "x-Big5-HKSCS-2001 Big5_HKSCS_2001 big5-hkscs-2001 big5-hkscs:unicode3.0 big5hk-2001 "
    "big5hkscs-2001", .icu = "ibm-5471", .remaps = big5 },
  { "x-Big5-Solaris Big5_Solaris", .icu = "windows-950-2000", .remaps = big5 },
  { "x-COMPOUND_TEXT COMPOUND_TEXT x-compound-text x11-compound_text",
    .icu = "x11-compound-text" },
  { "x-euc-jp-linux euc-jp-linux euc_jp_linux", .iconv = "EUC-JP", .remaps = dash },
  { "x-EUC-TW EUC-TW cns11643 euc_tw euctw", .iconv = "EUC-TW" },
  { "x-eucJP-Open EUC_JP_Solaris eucJP-open", .iconv = "eucJP-open", .remaps = jis_signs },
  { "x-IBM1006 1006 cp1006 ibm-1006 ibm1006", .icu = "ibm-1006_P100-1995" },
  { "x-IBM1025 1025 cp1025 ibm-1025 ibm1025", .iconv = "cp1025", .remaps = ebcdic },
  { "x-IBM1046 1046 cp1046 ibm-1046 ibm1046", .iconv = "1046" },
  { "x-IBM1097 1097 cp1097 ibm-1097 ibm1097", .iconv = "cp1097" },
  { "x-IBM1098 1098 cp1098 ibm-1098 ibm1098",
    .icu = "ibm-1098_P100-1995", .remaps = dos_controls },
  { "x-IBM1112 1112 cp1112 ibm-1112 ibm1112", .iconv = "cp1112", .remaps = ebcdic },
  { "x-IBM1122 1122 cp1122 ibm-1122 ibm1122", .iconv = "cp1122", .remaps = ebcdic },
  { "x-IBM1123 1123 cp1123 ibm-1123 ibm1123", .iconv = "cp1123", .remaps = ebcdic },
  { "x-IBM1124 1124 cp1124 ibm-1124 ibm1124", .iconv = "cp1124" },
  { "x-IBM1166 1166 cp1166 ibm-1166 ibm1166", .iconv = "cp1166", .remaps = ebcdic },
  { "x-IBM1364 1364 cp1364 ibm-1364 ibm1364", .iconv = "cp1364" },
  { "x-IBM1381 1381 cp1381 ibm-1381 ibm1381" },
  { "x-IBM1383 1383 cp1383 ibm-1383 ibm1383", .icu = "ibm-1383_P110-1999" },
  { "x-IBM300 300 cp300 ibm-300 ibm300" },
  { "x-IBM33722 33722 cp33722 ibm-33722 ibm-33722_vascii_vpua ibm-5050 ibm33722",
    .icu = "ibm-33722_P120-1999" },
  { "x-IBM737 737 cp737 ibm-737 ibm737", .iconv = "cp737" },
  { "x-IBM833 cp833 ibm-833 ibm833" },
  { "x-IBM834 834 cp834 ibm-834 ibm834" },
  { "x-IBM856 856 cp856 ibm-856 ibm856", .iconv = "856", .remaps = dos_controls },
  { "x-IBM874 874 cp874 ibm-874 ibm874", .icu = "ibm-874_P100-1995", .remaps = dos_controls },
  { "x-IBM875 875 cp875 ibm-875 ibm875", .icu = "ibm-875_P100-1995", .remaps = ebcdic },
  { "x-IBM921 921 cp921 ibm-921 ibm921", .iconv = "cp921" },
  { "x-IBM922 922 cp922 ibm-922 ibm922", .iconv = "cp922" },
  { "x-IBM930 930 cp930 ibm-930 ibm930", .iconv = "cp930", .remaps = ebcdic },
  { "x-IBM933 933 cp933 ibm-933 ibm933", .iconv = "cp933" },
  { "x-IBM935 935 cp935 ibm-935 ibm935", .iconv = "cp935", .remaps = ebcdic },
  { "x-IBM937 937 cp937 ibm-937 ibm937", .iconv = "cp937", .remaps = ebcdic },
  { "x-IBM939 939 cp939 ibm-939 ibm939", .iconv = "cp939", .remaps = ebcdic },
  { "x-IBM942 942 cp942 ibm-942 ibm942", .icu = "ibm-942_P12A-1999", .remaps = ibm_jis },
  { "x-IBM942C 942C cp942C ibm-942C ibm942C",
    .icu = "ibm-942_P12A-1999", .remaps = ibm_jis_ascii },
  { "x-IBM943 943 cp943 ibm-943 ibm943", .iconv = "ibm-943" },
  { "x-IBM943C 943C cp943C ibm-943C ibm943C",
    .icu = "ibm-943_P15A-2003", .remaps = ibm_jis_ascii },
  { "x-IBM948 948 cp948 ibm-948 ibm948" },
  { "x-IBM949 949 cp949 ibm-949 ibm949", .icu = "ibm-949_P110-1999", .remaps = dos_controls },
  { "x-IBM949C 949C cp949C ibm-949C ibm949C", .icu = "ibm-949_P11A-1999", .remaps = dos_controls },
  { "x-IBM950 950 cp950 ibm-950 ibm950", .icu = "ibm-950_P110-1999", .remaps = dos_controls },
  { "x-IBM964 964 cp964 ibm-964 ibm964", .icu = "ibm-964_P110-1999" },
  { "x-IBM970 970 cp970 ibm-970 ibm-eucKR ibm970",
    .icu = "ibm-970_P110_P110-2006_U2", .remaps = ibm_korean },
  { "x-ISCII91 ISCII91 ST_SEV_358-88 csISO153GOST1976874 iscii iso-ir-153",
    .icu = "ISCII,version=0" },
  { "x-ISO-2022-CN-CNS ISO-2022-CN-CNS ISO2022CN_CNS", .iconv = "ISO-2022-CN-EXT" },
  { "x-ISO-2022-CN-GB ISO-2022-CN-GB ISO2022CN_GB", .iconv = "ISO-2022-CN" },
  { "x-iso-8859-11 iso-8859-11 iso8859_11", .iconv = "iso-8859-11" },
  { "x-JIS0208 JIS0208 JIS_C6226-1983 JIS_X0208-1983 csISO87JISX0208 iso-ir-87 x0208" },
  { "x-JISAutoDetect JISAutoDetect" },
  { "x-Johab johab ksc5601-1992 ksc5601_1992 ms1361", .iconv = "johab", .remaps = johab },
  { "x-MacArabic MacArabic" },
  { "x-MacCentralEurope MacCentralEurope", .icu = "macos-29-10.2" },
  { "x-MacCroatian MacCroatian" },
  { "x-MacCyrillic MacCyrillic", .iconv = "MacCyrillic" },
  { "x-MacDingbat MacDingbat" },
  { "x-MacGreek MacGreek", .icu = "macos-6_2-10.4" },
  { "x-MacHebrew MacHebrew" },
  { "x-MacIceland MacIceland", .iconv = "MAC-IS", .remaps = mac_iceland },
  { "x-MacRoman MacRoman", .icu = "macos-0_2-10.2" },
  { "x-MacRomania MacRomania" },
  { "x-MacSymbol MacSymbol" },
  { "x-MacThai MacThai" },
  { "x-MacTurkish MacTurkish", .icu = "macos-35-10.2" },
  { "x-MacUkraine MacUkraine", .icu = "macos-7_3-10.2" },
  { "x-MS932_0213" },
  { "x-MS950-HKSCS MS950_HKSCS", .iconv = "BIG5-HKSCS", .remaps = windows_big5 },
  { "x-MS950-HKSCS-XP MS950_HKSCS_XP" },
  { "x-mswin-936 ms936 ms_936", .icu = "windows-936-2000" },
  { "x-PCK pck", .icu = "ibm-943_P15A-2003", .remaps = solaris_jis },
  { "x-SJIS_0213", .iconv = "SHIFT_JISX0213", .remaps = jis_roman },
  { "x-UTF-16LE-BOM UnicodeLittle", .iconv = "UTF-16LE", .has_mark = TRUE },
  { "X-UTF-32BE-BOM UTF-32BE-BOM UTF_32BE_BOM", .iconv = "UTF-32BE", .has_mark = TRUE },
  { "X-UTF-32LE-BOM UTF-32LE-BOM UTF_32LE_BOM", .iconv = "UTF-32LE", .has_mark = TRUE },
  { "x-windows-50220 cp50220 ms50220", .icu = "ISO_2022,locale=ja,version=1" },
  { "x-windows-50221 cp50221 ms50221", .icu = "ISO_2022,locale=ja,version=3" },
  { "x-windows-874 ms-874 ms874 windows-874", .iconv = "windows-874" },
  { "x-windows-949 ms949 ms_949 windows-949 windows949", .icu = "windows-949-2000" },
  { "x-windows-950 ms950 windows-950", .icu = "windows-950-2000" },
  { "x-windows-iso2022jp windows-iso2022jp", .icu = "ISO_2022,locale=ja,version=3" },
};
/* clang-format on */

static gpointer
index_names (gpointer unused)
{
  GHashTable *index = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < G_N_ELEMENTS (charsets); i++)
    {
      g_autofree char *names = g_ascii_strdown (charsets[i].names, -1);
      g_auto (GStrv) list = g_strsplit (names, " ", -1);

      for (GStrv name = list; *name != NULL; name++)
        g_hash_table_insert (index, (gpointer) g_intern_string (*name), (gpointer) &charsets[i]);
    }
  return index;
}

const LadleCharset *
ladle_charset_find (const char *name)
{
  static GOnce once = G_ONCE_INIT;
  g_autofree char *key = g_ascii_strdown (name, -1);

  return g_hash_table_lookup (g_once (&once, index_names, NULL), key);
}
