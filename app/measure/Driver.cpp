#include "app/measure/Driver.h"

#include <fmt/format.h>

#include "Drivers.h"
#include "model/base/Error.h"
#include "model/base/Text.h"

namespace ridgeline::measure {

Driver::Driver(Interpreter interpreter) : interpreter_(std::move(interpreter)) {
    const std::optional<std::filesystem::path> found = findProgram(interpreter_.program);
    if (!found) {
        throw MeasurementError(
            fmt::format("no Python interpreter \"{}\". Name the one that has your framework with --python",
                        interpreter_.program));
    }
    // Not canonical: a virtual environment's python is a link, and finds its packages by where the link lies.
    interpreter_.program = std::filesystem::absolute(*found).string();
}

std::vector<OutputFile> Driver::filesOf(std::string_view driver, const std::filesystem::path& script) {
    std::vector<OutputFile> files;
    for (const auto& [name, source] : kDriverSources) {
        if (name == driver) files.push_back({script, std::string(source)});
    }
    for (const auto& [name, source] : kDriverSources) {
        if (contains(files.at(0).bytes, fmt::format("\nfrom {} import ", name)))
            files.push_back({script.parent_path() / fmt::format("{}.py", name), std::string(source)});
    }
    return files;
}

Json Driver::run(std::string_view driver, const Json& request) const {
    const std::filesystem::path script = scratch() / fmt::format("{}.py", driver);
    replaceFiles(filesOf(driver, script));
    return runScript(script, request, {});
}

Json Driver::runScript(const std::filesystem::path& script, Json request,
                       std::vector<std::string> launcher) const {
    const std::filesystem::path requestFile = scratch() / "request.json";
    const std::filesystem::path resultFile = scratch() / "result.json";
    std::filesystem::remove(resultFile);
    request["result"] = resultFile.string();
    replaceFiles({{requestFile, jsonText(request)}});

    const bool isLaunched = !launcher.empty();
    std::vector<std::string> command = std::move(launcher);
    command.insert(command.end(), {interpreter_.program, "-B", script.string(), requestFile.string()});
    const ProcessEnd end = runProcess(command, std::chrono::duration<double>(interpreter_.timeoutSeconds));
    if (end.cause == ProcessEnd::Cause::Timeout) {
        throw MeasurementError(
            fmt::format("timed out after {} s. Allow longer with --timeout, or ask for less",
                        interpreter_.timeoutSeconds));
    }
    if (!std::filesystem::exists(resultFile)) {
        if (isLaunched && end.succeeded()) return {};
        throw MeasurementError(fmt::format("{} ended with {} before the driver began{}", command.front(),
                                           end.describe(),
                                           isLaunched ? "" : ". It must be Python 3.9 or later"));
    }
    Json answer = Json::parse(File::open(resultFile).readUpTo(0, 1U << 30U), nullptr, false);
    if (answer.contains("error")) {
        if (answer.value("is_usage", false)) throw UsageError(answer["error"].get<std::string>());
        throw MeasurementError(answer["error"].get<std::string>());
    }
    if (!answer.is_object() || answer.empty()) {
        throw MeasurementError(fmt::format("{} ended before it had a result{}", interpreter_.program,
                                           end.succeeded() ? "" : ", with " + end.describe()));
    }
    // A framework may crash as Python shuts down, which harms nothing. A launcher still had work to do.
    if (isLaunched && !end.succeeded())
        throw MeasurementError(fmt::format("{} ended with {}", command.front(), end.describe()));
    return answer;
}

std::string jsonText(const Json& value) {
    return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string describePlace(const Json& answer) {
    if (!answer.contains("version")) return {};
    return fmt::format("{} on {}", answer.value("version", ""), answer.value("device_name", ""));
}

}  // namespace ridgeline::measure
