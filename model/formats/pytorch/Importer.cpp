#include "model/formats/pytorch/Importer.h"

#include "model/base/Decimal.h"
#include "model/base/Text.h"
#include "model/formats/pytorch/Kineto.h"
#include "model/formats/pytorch/KinetoOps.h"
#include "model/ingest/TraceBuilder.h"
#include "model/ingest/json/EventText.h"
#include "model/ingest/json/MergedRanks.h"
#include "model/ingest/json/TraceHead.h"

namespace ridgeline::pytorch {
namespace {

class ChromeTraceImporter final : public Importer {
public:
    Naming namingOf(const std::filesystem::path& file) const override {
        const bool isPlainTrace =
            familyOf(file) == "trace" && withoutCompressionSuffix(file).ends_with(".json");
        return isNamedAsText(file) && (isNamedAsTrace(file) || isPlainTrace) ? Naming::Own : Naming::Other;
    }

    std::vector<ProcessFiles> place(const std::filesystem::path& root, std::span<const CaptureFile> files,
                                    bool hasSiblings, const Task& task) const override {
        ProcessFiles process = json::placeTrace(root, files.front(), !hasSiblings, task);
        process.files.insert(process.files.end(), files.begin() + 1, files.end());
        return {process};
    }

    // SGLang can profile by stage, and then writes a rank's stages to files of their own.
    std::optional<std::filesystem::path> sharedNameOf(const std::filesystem::path& file) const override {
        for (const char* ending : {"-EXTEND.trace.json", "-DECODE.trace.json"}) {
            const std::string name = withoutCompressionSuffix(file);
            if (name.ends_with(ending)) return file.parent_path() / name.substr(0, name.rfind(ending));
        }
        return std::nullopt;
    }

    Match probe(const Sample& sample, Head& /*head*/) const override {
        return sample.content == Content::TraceJson ? Match::Generic : Match::No;
    }

    Match probeEvents(const json::TraceFile& /*events*/) const override { return Match::Generic; }

    bool isCompanion(const std::filesystem::path& fileOrFolder) const override {
        const std::string name = fileOrFolder.filename();
        return name == "capture_traces" ||
               (isNamedAsText(fileOrFolder) && containsAny(name, {"graph_capture", "capture_trace"}));
    }

    void read(HostFiles& host, TraceBuilder& builder) const override {
        json::forEachRank(*host.events, [&](std::string_view label, json::TraceFile& file) {
            const HostBuilder added = builder.addHost(host, label);
            const std::string_view base = json::findMember(file.outline, "baseTimeNanoseconds");
            builder.setOrigin(added.host, file.origin + parseScaled(base, 3).value_or(0));
            importKineto(added, file, host.companions);
        });
    }

    void finish(std::span<HostFiles> /*hosts*/, TraceBuilder& builder) const override {
        nameOperatorsByKernels(builder.trace);
    }
};

}  // namespace

const Importer& importer() {
    static const ChromeTraceImporter kImporter;
    return kImporter;
}

}  // namespace ridgeline::pytorch
