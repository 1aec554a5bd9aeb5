#include "model/ingest/HostActivity.h"

#include <absl/strings/ascii.h>

#include "model/base/Text.h"

namespace ridgeline {

std::optional<Activity> activityNamed(std::string_view name) {
    // Lower case and without separators, so that load_batch, LoadBatch and "load batch" are one.
    std::string plain;
    for (const char letter : name.substr(0, 200)) {
        if (letter != '_' && letter != ' ' && letter != '-') plain += absl::ascii_tolower(letter);
    }
    // These carry the name of the user's function, which may be anything.
    if (name.starts_with("PjitFunction(") || name.ends_with(":XLA GPU module")) return Activity::Launch;

    if (containsAny(plain, {"compile", "compilation", "lowersharding", "tracetojaxpr", "jaxprtomodule",
                            "xla::tpurun"}) &&
        !containsAny(plain, {"compiled", "$re.py", "compiler::buffer"}))
        return Activity::Compilation;
    // A pipeline's own threads are always busy. Only the wait of whoever consumes it counts.
    if (plain.starts_with("iteratorgetnext") || name.ends_with(" __next__") || plain == "$builtinsnext" ||
        plain == "input" ||
        containsAny(plain, {":iteratorgetnext", "dataload", "loaddata", "loader.next", "getbatch",
                            "nextbatch", "loadbatch", "fetchbatch", "readbatch", "inputpipeline", "deviceput",
                            "bufferfromhost", "transfertodevice", "infeedenqueue", "makearrayfrom"}))
        return Activity::Input;
    if (name.ends_with(" _value") ||
        containsAny(plain, {"blockuntilready", "blockhostuntil", "synchronize", "np.asarray", "deviceget",
                            "transferfromdevice", "toliteral", "buffer::await", "eventawait"}))
        return Activity::Synchronisation;
    if (containsAny(plain, {"executable::execute", "executableexecute", "executereplicated", "enqueueprogram",
                            "executethunks", "executecomputation", "eagerexecute", "executorstate::process",
                            "loadprogram", "launchkernel", "graphlaunch"}))
        return Activity::Launch;
    return std::nullopt;
}

}  // namespace ridgeline
