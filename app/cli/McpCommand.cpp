#include <cstdio>

#include "app/cli/Command.h"
#include "app/dropin/XProfOps.h"
#include "app/mcp/Server.h"
#include "model/base/Error.h"
#include "model/base/MemoryLimit.h"
#include "model/ingest/LoadUnits.h"
#include "model/platform/Output.h"
#include "model/session/UserFiles.h"

namespace ridgeline {
namespace {

/// Of an overlong line, only enough to tell that it is. False at the input's end.
bool readLine(std::string& line) {
    line.clear();
    for (int byte = std::getchar(); byte != EOF; byte = std::getchar()) {
        if (byte == '\n') return true;
        if (line.size() <= mcp::kLongestMessage) line += static_cast<char>(byte);
    }
    return !line.empty();
}

void sendToClient(const std::string& line) {
    try {
        writeStandardOutput(line);
    } catch (const FileError&) {
        std::_Exit(static_cast<int>(ExitStatus::Failed));  // the client has gone
    }
}

struct McpArguments {
    std::string folder;
    std::optional<double> megabytes;
    AssumptionFlags given;
    std::string rulesFile;
    std::vector<std::string> remotes;

    ExitStatus run() const {
        const std::uint64_t bound = megabytes
                                        ? static_cast<std::uint64_t>(std::min(*megabytes, 1e12) * (1 << 20))
                                        : std::min(memoryForRun() / 2, std::uint64_t{8} << 30U);
        const MemoryGuard lifted(false);  // a tool that runs short must not end the server
        mcp::Server server(
            {{folder, bound, readOpRules(rulesFile), remotes}, given.resolve(), mcp::xprofTools()},
            sendToClient);
        for (std::string line; readLine(line);) server.receive(line);
        return ExitStatus::Done;
    }
};

}  // namespace

Command defineMcp(const Flags& flags) {
    const auto arguments = std::make_shared<McpArguments>();
    flags.addPath("LOGDIR", arguments->folder, "Nothing outside it is read, unless --allow-remote says so");
    flags.addPositiveNumber("--memory-mb", arguments->megabytes,
                            "For the runs that stay loaded (default: half of what is free, up to 8192)");
    flags.addRepeated("--allow-remote", "PLACE", arguments->remotes,
                      "Let calls download runs under this gs://, s3:// or host: path; may be repeated");
    addAssumptionFlags(flags, arguments->given);
    addRulesFlag(flags, arguments->rulesFile);
    return [arguments] { return arguments->run(); };
}

}  // namespace ridgeline
