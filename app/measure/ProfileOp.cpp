#include "app/measure/ProfileOp.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "app/measure/CallTimes.h"
#include "model/base/Error.h"
#include "model/base/Text.h"

namespace ridgeline::measure {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestFileName = 200;

std::string fileNameOf(const std::vector<std::string>& parts) {
    return toValidUtf8(fmt::format("{}", fmt::join(parts, "_")).substr(0, kLongestFileName));
}

std::set<fs::path> foldersIn(const fs::path& folder) {
    std::set<fs::path> found;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.is_directory()) found.insert(entry.path());
    }
    return found;
}

/// One that an earlier measurement has not taken.
fs::path newRunFolder(const fs::path& folder) {
    for (int number = 1;; ++number) {
        if (fs::path run = folder / fmt::format("run_{}", number); !fs::exists(run)) return run;
    }
}

std::string msprofProgram() {
    const std::optional<fs::path> found = findProgram("msprof");
    if (!found) {
        throw MeasurementError(
            "msprof is not on PATH. It comes with Ascend's CANN toolkit, whose set_env.sh adds it. For "
            "another device, use --backend torch or --backend jax");
    }
    return found->string();
}

class OpProfiler {
public:
    OpProfiler(const OpRequest& request, const Assumptions& assumptions)
        : request_(request),
          assumptions_(assumptions),
          driver_(request.interpreter),
          folder_(fs::absolute(request.outputFolder).lexically_normal()) {}

    OpProfile measure(const Api& api) {
        OpProfile profile{api, request_.inputs, request_.backend};
        const int sameName = ++functions_[api.function];
        const std::string title = sameName == 1 ? api.function : fmt::format("{}_{}", api.function, sameName);
        Json call = callOf(api);
        const fs::path script = writeScript(title, call);
        if (request_.apis.size() > 1) call["shared"] = driver_.scratch().string();
        if (request_.tolerance) call["tolerance"] = *request_.tolerance;

        // The capture's folder is named after the inputs' shapes.
        if (!profile.inputs.empty() && !profile.inputs.front().file.empty()) {
            Json probe = call;
            probe["only_describe"] = true;
            adopt(driver_.runScript(script, probe, {}), profile);
        }
        profile.folder = folder_ / captureName(title, profile.inputs);
        Json answer;
        if (profile.backend != "msprof") {
            profile.capture = newRunFolder(profile.folder);
            answer = runInProcess(script, call, profile.capture);
            adopt(answer, profile);
        }
        if (profile.backend == "msprof") {  // perhaps as the driver has just found
            answer = runUnderMsprof(script, call, profile);
            adopt(answer, profile);
        }
        const std::shared_ptr<const Trace> trace = loadCapture(profile.capture);
        const auto statistics = std::ranges::find_if(trace->files, [](const fs::path& file) {
            return file.filename().string().starts_with("op_statistic");
        });
        profile.sourceFile = statistics == trace->files.end() ? trace->files.front() : *statistics;
        profile.times = opTimesTable(*trace, answer, assumptions_);
        return profile;
    }

private:
    Json callOf(const Api& api) const {
        Json call{{"path", Json::array()},
                  {"module", api.module},
                  {"function", api.function},
                  {"inputs", Json::array()},
                  {"parameters", request_.parameters},
                  {"seed", request_.seed},
                  {"warmup", request_.warmup},
                  {"iterations", request_.iterations}};
        if (!request_.projectRoot.empty())
            call["path"].push_back(fs::absolute(request_.projectRoot).string());
        call["path"].push_back(fs::current_path().string());
        if (!request_.backend.empty()) call["backend"] = request_.backend;
        for (const OpInput& input : request_.inputs) {
            call["inputs"].push_back(
                input.file.empty()
                    ? Json{{"name", input.name}, {"shape", input.shape}, {"dtype", input.dtype}}
                    : Json{{"name", input.name}, {"file", input.file.string()}});
        }
        return call;
    }

    fs::path writeScript(const std::string& title, const Json& call) const {
        std::vector<std::string> parts{"benchmark", title};
        for (const OpInput& input : request_.inputs) parts.push_back(input.name);
        const fs::path folder = folder_ / "benchmark_api";
        fs::path script = folder / (fileNameOf(parts) + ".py");
        std::vector<OutputFile> files = Driver::filesOf("ridgeline_profile_op", script);
        files.push_back({fs::path(script).replace_extension(".json"), jsonText(call)});
        replaceFiles(files, folder);
        return script;
    }

    static std::string captureName(const std::string& title, const std::vector<OpInput>& inputs) {
        std::vector<std::string> parts{"msprof", title};
        for (const OpInput& input : inputs) {
            for (const std::int64_t size : input.shape) parts.push_back(std::to_string(size));
            parts.push_back(input.dtype);
        }
        return fileNameOf(parts);
    }

    static void adopt(const Json& answer, OpProfile& profile) {
        if (answer.is_null()) return;
        profile.backend = answer.at("backend");
        profile.place = describePlace(answer);
        profile.isOnCpu = answer.at("platform") == "CPU";
        profile.check = answer.value("check", Json());
        profile.resultFault = answer.value("result_fault", "");
        for (const Json& file : answer.value("modules", Json::array())) protectInput(file.get<std::string>());
        for (std::size_t index = 0; index < profile.inputs.size(); ++index) {
            profile.inputs[index].shape =
                answer.at("inputs").at(index).at("shape").get<std::vector<std::int64_t>>();
            profile.inputs[index].dtype = answer.at("inputs").at(index).at("dtype");
        }
    }

    /// A capture of calls that failed is not kept.
    Json runInProcess(const fs::path& script, Json call, const fs::path& capture) const {
        call["capture"] = capture.string();
        try {
            return driver_.runScript(script, std::move(call), {});
        } catch (const std::exception&) {
            std::error_code ignored;
            fs::remove_all(capture, ignored);
            fs::remove(capture.parent_path(), ignored);
            throw;
        }
    }

    Json runUnderMsprof(const fs::path& script, Json call, OpProfile& profile) const {
        const std::string msprof = msprofProgram();
        call["backend"] = "msprof";
        replaceFiles({}, profile.folder);
        const std::set<fs::path> before = foldersIn(profile.folder);
        Json answer = driver_.runScript(script, call, {msprof, "--output=" + profile.folder.string()});
        std::vector<fs::path> made;
        std::ranges::set_difference(foldersIn(profile.folder), before, std::back_inserter(made));
        if (made.empty())
            throw MeasurementError(fmt::format("msprof left no capture in {}", profile.folder.string()));
        // Each process gets a folder, and their names tell their order.
        profile.capture = made.front();
        return answer;
    }

    const OpRequest& request_;
    const Assumptions& assumptions_;
    Driver driver_;
    fs::path folder_;
    std::map<std::string, int> functions_;
};

}  // namespace

std::vector<OpProfile> profileOps(const OpRequest& request, const Assumptions& assumptions) {
    std::set<std::string> names;
    for (const OpInput& input : request.inputs) {
        if (!names.insert(input.name).second || request.parameters.contains(input.name))
            throw UsageError(fmt::format("two arguments are named \"{}\"", input.name));
    }
    std::error_code error;
    if (!request.projectRoot.empty() && !fs::is_directory(request.projectRoot, error))
        throw FileError(request.projectRoot, "--project-root: no such folder");
    if (request.backend == "msprof") msprofProgram();

    OpProfiler profiler(request, assumptions);
    std::vector<OpProfile> profiles;
    profiles.reserve(request.apis.size());
    for (const Api& api : request.apis) profiles.push_back(profiler.measure(api));
    return profiles;
}

}  // namespace ridgeline::measure
