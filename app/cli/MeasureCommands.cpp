#include "app/cli/Command.h"
#include "app/cli/CommonFlags.h"
#include "model/base/Error.h"
#include "model/hardware/Hardware.h"
#include "model/measure/Calibrate.h"
#include "model/measure/OpReport.h"
#include "model/measure/ProfileHlo.h"

namespace ridgeline {
namespace {

constexpr const char* kMeasuring = "Measuring, with your own Python";

void addInterpreterFlags(CLI::App& command, measure::Interpreter& interpreter) {
    command
        .add_option("--python", interpreter.program,
                    "The interpreter that has your framework (default: python3)")
        ->type_name("EXE");
    command
        .add_option("--timeout", interpreter.timeoutSeconds, "Give up after so many seconds (default: 600)")
        ->check(CLI::Range(0.001, 1e9).description(""))
        ->type_name("N");
}

template <typename Count>
void addCount(CLI::App& command, const std::string& flag, Count& count, int least, const std::string& help) {
    command.add_option_function<int>(
               flag, [&count](int value) { count = value; }, help)
        ->check(CLI::Range(least, 1 << 30).description(""))
        ->type_name("N");
}

CLI::Option* addWord(CLI::App& command, const std::string& flag, std::string& word,
                     const std::vector<std::string>& choices, const std::string& help) {
    return command.add_option(flag, word, help)
        ->check(CLI::IsMember(choices).description(""))
        ->type_name(fmt::format("{}", fmt::join(choices, "|")));
}

struct ProfileOpArguments {
    measure::OpRequest request;
    std::vector<std::string> apis;
    std::vector<std::string> inputs;
    std::string inputMode = "random";
    std::string parameters = "{}";
    std::string format = "text";
    std::string file;
    AssumptionFlags given;

    ExitStatus run() {
        for (const std::string& api : apis) request.apis.push_back(measure::parseApi(api));
        request.parameters = measure::parseParameters(parameters);
        std::vector<std::filesystem::path> inputFiles;
        for (const std::string& input : inputs) {
            request.inputs.push_back(inputMode == "file" ? measure::parseFileInput(input)
                                                         : measure::parseRandomInput(input));
            inputFiles.push_back(request.inputs.back().file);
        }
        const std::vector<measure::OpProfile> profiles = measure::profileOps(request, given.resolve());
        for (const measure::OpProfile& profile : profiles) {
            writeWholeFile(profile.folder / "performance_report.txt",
                           measure::textReport(request, {&profile, 1}));
            inputFiles.push_back(profile.sourceFile);
        }
        writeOutput(file,
                    format == "json" ? measure::jsonReport(request, profiles)
                                     : (format == "table" ? measure::tableReport(profiles)
                                                          : measure::textReport(request, profiles)),
                    inputFiles);
        return ExitStatus::Done;
    }
};

struct ProfileHloArguments {
    measure::HloRequest request;
    std::optional<double> clockGhz;
    std::string xlaFile;
    OutputFlags output;

    ExitStatus run() {
        if (clockGhz) request.clockHz = *clockGhz * 1e9;
        const Table table = measure::profileHlo(request);
        if (output.format == "textproto") {
            writeOutput(output.file, measure::toXlaProfile(table), {});
        } else {
            output.write(table, {});
        }
        if (!xlaFile.empty()) writeOutput(xlaFile, measure::toXlaProfile(table), {});
        return ExitStatus::Done;
    }
};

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
        if (file != "-") output.write(calibration.trials, {});
        writeOutput(file, hardwareFileOf(calibration.peaks), {});
        return ExitStatus::Done;
    }
};

}  // namespace

void addProfileOpCommand(CLI::App& app, Command& chosen) {
    const auto arguments = std::make_shared<ProfileOpArguments>();
    measure::OpRequest& request = arguments->request;
    CLI::App& command =
        *app.add_subcommand("profile-op", "Time a PyTorch or JAX function, or compare several")
             ->group(kMeasuring);
    command.add_option("-a,--api", arguments->apis, "\"from MODULE import FUNCTION\"; repeat it to compare")
        ->required()
        ->allow_extra_args(false)
        ->type_name("TEXT");
    command
        .add_option("-i,--input", arguments->inputs,
                    "SHAPE NAME DTYPE, such as [10,10] x float32, or FILE NAME; one for each array")
        ->required()
        ->allow_extra_args(false)
        ->type_name("WORDS");
    addWord(command, "--input-mode", arguments->inputMode, {"random", "file"},
            "Files are .pth or .npy (default: random)");
    command
        .add_option("--other-optional-params", arguments->parameters, "Further arguments, as a JSON object")
        ->type_name("JSON");
    command.add_option("--seed", request.seed, "Of the random inputs (default: 42)")->type_name("N");
    addCount(command, "-I,--iterations", request.iterations, 1, "Measured calls (default: 100)");
    addCount(command, "--warmup", request.warmup, 1, "Calls before those (default: 10)");
    addWord(command, "--backend", request.backend, {"jax", "torch", "msprof"},
            "By default it is told from the function");
    command
        .add_option_function<double>(
            "--tolerance", [&request](double value) { request.tolerance = value; },
            "The relative difference up to which results agree (default: by type)")
        ->check(CLI::NonNegativeNumber.description(""))
        ->type_name("N");
    addWord(command, "-f,--output-format", arguments->format, {"text", "json", "table"}, "Default: text");
    command.add_option("-O,--output-file", arguments->file, "Write the report to this file")
        ->type_name("FILE");
    command
        .add_option("-D,--output-dir", request.outputFolder, "For the script and the capture (default: here)")
        ->type_name("DIR");
    command.add_option("-p,--project-root", request.projectRoot, "Import from this folder first")
        ->type_name("DIR");
    addInterpreterFlags(command, request.interpreter);
    addHardwareFlags(command, arguments->given);
    chooseWhenNamed(command, arguments, chosen);
}

std::vector<std::string> withInputsJoined(const std::vector<std::string>& words) {
    std::vector<std::string> joined;
    bool isInInput = false;
    for (const std::string& word : words) {
        const bool isFlag = word.starts_with('-');
        if (isInInput && !isFlag) {
            joined.back() += ' ' + word;
        } else {
            joined.push_back(word);
            // The space in front keeps CLI11 from taking "[10,10]" for a list of values.
            isInInput = word == "--input" || word == "-i" || word.starts_with("--input=");
            if (isInInput) {
                joined.back() = "--input";
                joined.push_back(' ' + word.substr(std::min(word.size(), std::strlen("--input="))));
            }
        }
    }
    return joined;
}

void addProfileHloCommand(CLI::App& app, Command& chosen) {
    const auto arguments = std::make_shared<ProfileHloArguments>();
    measure::HloRequest& request = arguments->request;
    CLI::App& command =
        *app.add_subcommand("profile-hlo", "Time single HLO ops under JAX, by type")->group(kMeasuring);
    command.add_option("--ops", request.ops, "HLO opcodes such as add,tanh, or all (default: the usual 21)")
        ->delimiter(',')
        ->type_name("LIST");
    command.add_option("--dtypes", request.dtypes, "Such as f32,bf16,s32, or all (default: f32)")
        ->delimiter(',')
        ->type_name("LIST");
    const auto addShaped = [&](const std::string& flag, const std::string& op, const std::string& help) {
        const auto store = [&request, flag, op](const std::vector<std::string>& texts) {
            for (const std::string& text : texts)
                request.shaped.push_back(measure::parseShapedOp(op, text, flag));
        };
        command.add_option_function<std::vector<std::string>>(flag, store, help + "; may be repeated")
            ->allow_extra_args(false)
            ->type_name("SHAPES");
    };
    addShaped("--dot", "dot", "Two operands, such as 512x256,256x128");
    addShaped("--conv", "convolution", "NHWC input and HWIO kernel, such as 8x32x32x16,3x3x16x64");
    addShaped("--reduce", "reduce", "A sum's operand and axes, such as 1024x1024:1");
    addCount(command, "--stride", request.stride, 1, "Of the convolutions (default: 1)");
    addCount(command, "--elements", request.elements, 1,
             "Of the arrays for throughput (default: 4096 on a CPU, else 4194304)");
    addCount(command, "--repeats", request.repeats, 5, "Timings of each program (default: 30)");
    addPositiveNumber(command, "--clock-ghz", arguments->clockGhz, "Count cycles by this clock");
    addOutputFlags(command, arguments->output, "textproto");
    command.add_option("--output_file", arguments->xlaFile, "Also write XLA's text proto to this file")
        ->type_name("FILE");
    addInterpreterFlags(command, request.interpreter);
    chooseWhenNamed(command, arguments, chosen);
}

void addCalibrateCommand(CLI::App& app, Command& chosen) {
    const auto arguments = std::make_shared<CalibrateArguments>();
    measure::CalibrationRequest& request = arguments->request;
    CLI::App& command = *app.add_subcommand("calibrate", "Measure this machine's peaks into a hardware file")
                             ->group(kMeasuring);
    command.add_option("-o,--output", arguments->file, "The hardware file to write")
        ->required()
        ->type_name("FILE");
    command.add_option("--name", arguments->name, "The hardware's name in it (default: the device's)")
        ->type_name("TEXT");
    addWord(command, "--backend", request.backend, {"jax", "torch"},
            "Default: the first of these that is installed");
    const std::vector<std::string> precisions(measure::kCalibratedPrecisions.begin(),
                                              measure::kCalibratedPrecisions.end());
    command
        .add_option("--dtypes", request.precisions,
                    fmt::format("Some of {} (default: all)", fmt::join(precisions, ",")))
        ->delimiter(',')
        ->check(CLI::IsMember(precisions).description(""))
        ->transform(CLI::Transformer({{"f32", "fp32"},
                                      {"float32", "fp32"},
                                      {"f16", "fp16"},
                                      {"float16", "fp16"},
                                      {"bfloat16", "bf16"},
                                      {"f64", "fp64"},
                                      {"float64", "fp64"},
                                      {"s8", "int8"}})
                        .description(""))
        ->type_name("LIST");
    addPositiveNumber(command, "--max-mb", arguments->largestMib,
                      "The MiB that the largest copy reads and writes (default: 1024)");
    addWord(command, "--format", arguments->output.format, {"text", "csv", "json", "markdown"},
            "Of the trials, on standard output");
    addInterpreterFlags(command, request.interpreter);
    chooseWhenNamed(command, arguments, chosen);
}

}  // namespace ridgeline
