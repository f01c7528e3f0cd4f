/* JavaScriptCore's functions, found at run time so that only scripts pay for loading it. */

#pragma once

#include <JavaScriptCore/JavaScript.h>
#include <glib.h>

/* The library exports this, but its public headers lack it. */
void JSContextGroupSetExecutionTimeLimit (JSContextGroupRef group, double seconds,
                                          bool (*should_stop) (JSContextRef context, void *data),
                                          void *data);

/* clang-format off */
#define LADLE_JSC_FUNCTIONS(F) \
  F (ClassCreate) F (ContextGetGroup) F (ContextGroupCreate) F (ContextGroupRelease) \
  F (ContextGroupSetExecutionTimeLimit) F (EvaluateScript) F (GlobalContextCreateInGroup) \
  F (GlobalContextRelease) F (ObjectCallAsFunction) F (ObjectGetPrivate) F (ObjectGetProperty) \
  F (ObjectGetTypedArrayByteLength) F (ObjectGetTypedArrayByteOffset) \
  F (ObjectGetTypedArrayBytesPtr) F (ObjectMake) F (ObjectMakeError) F (ObjectMakeFunction) \
  F (ObjectMakeFunctionWithCallback) F (ObjectMakeTypedArrayWithBytesNoCopy) \
  F (ObjectSetProperty) F (StringCreateWithCharacters) F (StringCreateWithUTF8CString) \
  F (StringGetCharactersPtr) F (StringGetLength) F (StringRelease) F (ValueGetTypedArrayType) \
  F (ValueIsNull) F (ValueIsUndefined) F (ValueMakeBoolean) F (ValueMakeNull) F (ValueMakeNumber) \
  F (ValueMakeString) F (ValueProtect) F (ValueToBoolean) F (ValueToNumber) F (ValueToStringCopy) \
  F (ValueUnprotect)
#define LADLE_JSC_DECLARE(name) __typeof__ (JS##name) *(name);
/* clang-format on */

typedef struct
{
  LADLE_JSC_FUNCTIONS (LADLE_JSC_DECLARE)
} LadleJavaScriptCore;

extern LadleJavaScriptCore ladle_jsc;

/* Fills in ladle_jsc, and returns this thread's virtual machine. */
JSContextGroupRef ladle_jsc_start (GError **error);
