#include "model/formats/summary/Catalog.h"

#include "model/base/Text.h"
#include "model/hlo/Contractions.h"
#include "model/store/OpSignature.h"

namespace ridgeline::summary {
namespace {

constexpr std::array kOpTexts{&Op::name,       &Op::module, &Op::category,    &Op::nameStack,
                              &Op::scope,      &Op::source, &Op::sourceStack, &Op::shape,
                              &Op::interSlice, &Op::core,   &Op::hloText};
constexpr int kHloText = kOpTexts.size() - 1;

template <typename Enum>
std::uint32_t numberOf(Enum value) {
    return static_cast<std::uint32_t>(value);
}

std::optional<double> amountIf(bool isKnown, double amount) {
    require(amount >= 0 && amount < 1e30);
    return isKnown ? std::optional(amount) : std::nullopt;
}

stored::Op storedOp(const Trace& trace, const Op& op) {
    // A loop's text may have a megabyte, of which only the start is of use.
    constexpr std::size_t kLongestText = 4096;
    stored::Op out;
    for (const auto text : kOpTexts) out.add_texts(std::string(op.*text));
    out.set_texts(kHloText, op.kind == Kind::Communication ? collectiveTextOf(trace, op)
                                                           : hloTextOf(trace, op).substr(0, kLongestText));
    out.add_texts(std::string(op.cost.precision));
    if (const hlo::Instruction* instruction = op.kind == Kind::Compute ? instructionOf(trace, op) : nullptr) {
        out.set_contracts(op.hloText.empty() && hlo::hasContraction(*instruction));
        for (const double side : hlo::matrixSidesOf(*instruction)) out.add_matrix_sides(side);
    }
    out.set_kind(numberOf(op.kind));
    out.set_evidence(numberOf(op.evidence));
    out.set_role(numberOf(op.role));
    out.set_operation(numberOf(op.operation));
    if (op.collective) out.set_collective(numberOf(*op.collective));
    out.set_is_async_done(op.isAsyncDone);
    out.set_is_offloaded(op.offloaded.has_value());
    if (op.phase) out.set_phase(numberOf(*op.phase));
    if (op.cost.flops) out.set_flops(*op.cost.flops);
    if (op.cost.bytes) out.set_bytes(*op.cost.bytes);
    for (const MemoryPath path : kMemoryPaths) {
        if (op.cost.traffic != PerMemoryPath()) out.add_traffic(op.cost.traffic[path]);
    }
    out.set_cost_origin(numberOf(op.cost.origin));
    if (op.payload) {
        out.set_payload_bytes(op.payload->bytes);
        out.set_group_size(op.payload->groupSize);
        out.set_is_part(op.payload->isPart);
    }
    return out;
}

PerMemoryPath readPaths(const google::protobuf::RepeatedField<double>& amounts) {
    require(std::cmp_less_equal(amounts.size(), kMemoryPaths.size()));
    PerMemoryPath paths;
    for (int path = 0; path < amounts.size(); ++path)
        paths[kMemoryPaths.at(path)] = amountIf(true, amounts[path]).value_or(0);
    return paths;
}

Op readOp(const stored::Op& in, StringPool& strings) {
    require(in.texts_size() == kHloText + 2 && in.group_size() >= 0 && in.group_size() < 1 << 30);
    Op op;
    for (int place = 0; const auto text : kOpTexts) op.*text = strings.intern(in.texts(place++));
    op.kind = checkedEnum(in.kind(), Kind::Other);
    op.evidence = checkedEnum(in.evidence(), Evidence::UserRule);
    op.role = checkedEnum(in.role(), OpRole::Container);
    op.operation = checkedEnum(in.operation(), Operation::Loop);
    if (in.has_collective()) op.collective = checkedEnum(in.collective(), Collective::Other);
    op.isAsyncDone = in.is_async_done();
    if (in.has_phase()) op.phase = checkedEnum(in.phase(), Phase::Remat);
    op.cost = {amountIf(in.has_flops(), in.flops()), amountIf(in.has_bytes(), in.bytes()),
               readPaths(in.traffic()), checkedEnum(in.cost_origin(), CostOrigin::AtMost),
               strings.intern(in.texts(kHloText + 1))};
    if (const std::optional<double> bytes = amountIf(in.has_payload_bytes(), in.payload_bytes()))
        op.payload = {*bytes, in.group_size(), in.is_part()};
    return op;
}

void writePeaks(const Peaks& peaks, stored::Peaks& out) {
    out.set_id(peaks.id);
    out.set_name(peaks.name);
    out.set_origin(numberOf(peaks.origin));
    if (peaks.flopsPerSecond) out.set_flops(*peaks.flopsPerSecond);
    for (const auto& [rates, into] : {std::pair(&peaks.flopsByPrecision, out.mutable_by_precision()),
                                      {&peaks.narrowFlops, out.mutable_narrow()}}) {
        for (const auto& [precision, flops] : *rates) {
            stored::Rate& rate = *into->Add();
            rate.set_precision(precision);
            rate.set_flops(flops);
        }
    }
    for (const MemoryPath path : kMemoryPaths) out.add_bandwidths(peaks.bytesPerSecond[path]);
    if (peaks.linkBytesPerSecond) out.set_link_bandwidth(*peaks.linkBytesPerSecond);
    out.set_devices_per_chip(peaks.devicesPerChip);
    out.set_has_unknown_tensor_cores(peaks.hasUnknownTensorCores);
    if (peaks.computeUnits) out.set_compute_units(*peaks.computeUnits);
    if (peaks.onChipBytes) out.set_on_chip_bytes(*peaks.onChipBytes);
}

Peaks readPeaks(const stored::Peaks& in) {
    const auto rateIf = [](bool isKnown, double rate) { return amountIf(isKnown && rate >= 1, rate); };
    Peaks peaks{.id = toValidUtf8(in.id()),
                .name = toValidUtf8(in.name()),
                .origin = checkedEnum(in.origin(), PeakOrigin::User),
                .flopsPerSecond = rateIf(in.has_flops(), in.flops()),
                .bytesPerSecond = readPaths(in.bandwidths()),
                .linkBytesPerSecond = rateIf(in.has_link_bandwidth(), in.link_bandwidth()),
                .devicesPerChip = std::max(1, in.devices_per_chip()),
                .hasUnknownTensorCores = in.has_unknown_tensor_cores(),
                .computeUnits = rateIf(in.has_compute_units(), in.compute_units()),
                .onChipBytes = rateIf(in.has_on_chip_bytes(), in.on_chip_bytes())};
    for (const auto& [rates, into] :
         {std::pair(&in.by_precision(), &peaks.flopsByPrecision), {&in.narrow(), &peaks.narrowFlops}}) {
        for (const stored::Rate& rate : *rates)
            (*into)[toValidUtf8(rate.precision())] = rateIf(true, rate.flops()).value_or(1);
    }
    return peaks;
}

}  // namespace

Catalog::Catalog(const Trace& trace, std::span<const OpId> used, std::span<const DeviceId> devices)
    : places(trace.ops.size()) {
    IdVector<OpId, std::map<std::string_view, std::optional<bool>>> kernels(trace.ops.size());
    for (const EventType& type : trace.types) {
        if (type.op && type.kernel)
            kernels[*type.op][trace.kernels[*type.kernel].name] = trace.kernels[*type.kernel].usesTensorCores;
    }
    std::map<std::pair<std::string_view, std::uint64_t>, std::uint32_t> programs;
    const auto programOf = [&](OpId op) {
        return std::pair(trace.programs[*trace.ops[op].program].name,
                         trace.programs[*trace.ops[op].program].id);
    };
    std::map<std::pair<std::string_view, std::uint64_t>, std::string> meshes;
    for (const OpId op : used) {
        if (!trace.ops[op].program) continue;
        programs[programOf(op)];
        if (trace.ops[op].kind == Kind::Communication && !meshes.contains(programOf(op)))
            meshes[programOf(op)] = meshTextOf(trace, *trace.ops[op].program);
    }
    for (auto& [program, place] : programs) {
        place = stored.programs_size();
        stored::Program& out = *stored.add_programs();
        out.set_name(std::string(program.first));
        out.set_id(program.second);
        out.set_mesh(meshes[program]);
    }
    std::vector<std::tuple<std::string, OpId, stored::Op>> sorted;
    for (const OpId id : used) {
        stored::Op op = storedOp(trace, trace.ops[id]);
        if (trace.ops[id].program) op.set_program(programs[programOf(id)]);
        for (const auto& [name, usesTensorCores] : kernels[id]) {
            stored::Kernel& kernel = *op.add_kernels();
            kernel.set_name(std::string(name));
            if (usesTensorCores) kernel.set_uses_tensor_cores(*usesTensorCores);
        }
        sorted.emplace_back(op.SerializeAsString(), id, std::move(op));
    }
    std::ranges::sort(sorted, {},
                      [](const auto& each) { return std::tie(std::get<0>(each), std::get<1>(each)); });
    for (auto& [key, id, op] : sorted) {
        places[id] = ops.size();
        ops.push_back(id);
        *stored.add_ops() = std::move(op);
    }
    for (const DeviceId device : devices) writePeaks(trace.devices[device].peaks, *stored.add_peaks());
}

OpId CatalogReader::addOp(stored::Op op, const stored::Catalog& catalog) {
    std::optional<ProgramId> program;
    if (op.has_program()) {
        require(std::cmp_less(op.program(), catalog.programs_size()));
        const stored::Program& own = catalog.programs(static_cast<int>(op.program()));
        const auto [entry, isNew] = programs_.try_emplace({own.name(), own.id()});
        if (isNew) entry->second = trace_.programs.add({trace_.strings.intern(own.name()), own.id()});
        program = entry->second;
        if (!own.mesh().empty()) summaries_.meshes[*program] = toValidUtf8(own.mesh());
        op.set_program(numberOf(entry->second));
    }
    const auto kernels = std::move(*op.mutable_kernels());
    op.clear_kernels();
    const auto [entry, isNew] = ops_.try_emplace(op.SerializeAsString());
    if (isNew) {
        entry->second = trace_.ops.add(readOp(op, trace_.strings));
        trace_.ops[entry->second].program = program;
        // The SparseCore's own op is not stored.
        if (op.is_offloaded()) trace_.ops[entry->second].offloaded = entry->second;
        if (op.contracts()) summaries_.contractions.insert(entry->second);
        for (const double side : op.matrix_sides())
            summaries_.matrixSides[entry->second].push_back(amountIf(true, side).value_or(0));
    }
    for (const stored::Kernel& each : kernels) {
        if (!kernels_.emplace(entry->second, each.name()).second) continue;
        Kernel kernel{.name = trace_.strings.intern(each.name())};
        if (each.has_uses_tensor_cores()) kernel.usesTensorCores = each.uses_tensor_cores();
        trace_.types.add({.name = kernel.name, .op = entry->second, .kernel = trace_.kernels.add(kernel)});
    }
    return entry->second;
}

std::shared_ptr<const CatalogReader::Contents> CatalogReader::read(const StoredHost& host) {
    std::shared_ptr<const Contents>& known = byHash_[host.host.blobs(0).hash()];
    if (known) return known;
    stored::Catalog catalog;
    host.readBlob(0, catalog);
    Contents contents;
    for (const stored::Op& op : catalog.ops()) contents.ops.push_back(addOp(op, catalog));
    std::ranges::transform(catalog.peaks(), std::back_inserter(contents.peaks), readPeaks);
    return known = std::make_shared<const Contents>(std::move(contents));
}

}  // namespace ridgeline::summary
