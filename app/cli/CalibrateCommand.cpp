#include <fmt/ranges.h>

#include "app/cli/Command.h"
#include "app/measure/Calibrate.h"
#include "model/hardware/Hardware.h"

namespace ridgeline {
namespace {

struct CalibrateArguments {
    measure::CalibrationRequest request;
    std::optional<double> largestMib;
    std::string name;
    std::string file;
    OutputFlags output;

    ExitStatus run() {
        if (largestMib) request.largestCopyBytes = *largestMib * (1 << 20);
        measure::Calibration calibration = measure::calibrate(request);
        if (!name.empty()) calibration.peaks.name = name;
        if (file != "-") output.write(calibration.trials);
        writeOutput(file, hardwareFileOf(calibration.peaks));
        return ExitStatus::Done;
    }
};

}  // namespace

Command defineCalibrate(const Flags& flags) {
    const auto arguments = std::make_shared<CalibrateArguments>();
    measure::CalibrationRequest& request = arguments->request;
    flags.add("-o,--output", "FILE", arguments->file, "The hardware file to write")->required();
    flags.add("--name", "TEXT", arguments->name, "The hardware's name in it (default: the device's)");
    flags.addWord("--backend", request.backend, {"jax", "torch"},
                  "Default: the first of these that is installed");
    const std::vector<std::string> precisions(measure::kCalibratedPrecisions.begin(),
                                              measure::kCalibratedPrecisions.end());
    flags
        .add("--dtypes", "LIST", request.precisions,
             fmt::format("Some of {} (default: all)", fmt::join(precisions, ",")))
        ->delimiter(',')
        ->check(CLI::IsMember(precisions).description(""))
        ->transform([](const std::string& type) { return precisionOfType(type); });
    flags.addPositiveNumber("--max-mb", arguments->largestMib,
                            "The MiB that the largest copy reads and writes (default: 1024)");
    flags.addWord("--format", arguments->output.format, {"text", "csv", "json", "markdown"},
                  "Of the trials, on standard output");
    addInterpreterFlags(flags, request.interpreter);
    return [arguments] { return arguments->run(); };
}

}  // namespace ridgeline
