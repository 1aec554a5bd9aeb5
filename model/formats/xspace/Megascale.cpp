#include "model/formats/xspace/Megascale.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <protozero/pbf_reader.hpp>

#include <map>

#include "model/base/Text.h"
#include "model/store/OpSignature.h"

namespace ridgeline::xspace {
namespace {

using Part = std::optional<EventRef> Rendezvous::*;

Part partOf(const Op& op) {
    if (contains(op.category, "send")) return op.isAsyncDone ? &Rendezvous::sendDone : &Rendezvous::send;
    return op.isAsyncDone ? &Rendezvous::recvDone : &Rendezvous::recv;
}

/// An all-gather's payload is its output, and any other's its input.
void setPayload(Trace& trace, OpId lead, std::span<const OpId> members) {
    Op& op = trace.ops[lead];
    const bool isOutput = op.interSlice == "all-gather" || partOf(op) != &Rendezvous::send;
    Op::Payload payload = op.payload.value_or(Op::Payload());
    for (const OpId member : members) {
        const std::optional<hlo::Signature> signature =
            partOf(trace.ops[member]) == (isOutput ? &Rendezvous::recvDone : &Rendezvous::send)
                ? signatureOf(trace, trace.ops[member])
                : std::nullopt;
        if (signature && !signature->results.empty()) payload.bytes = signature->results.front().bytes;
    }
    op.payload = payload;
}

/// For each op of a rendezvous, the one that stands for them all.
absl::flat_hash_map<OpId, OpId> leadsOf(Trace& trace) {
    std::map<std::tuple<std::string_view, std::optional<ProgramId>, std::string_view>, std::vector<OpId>> all;
    for (const OpId id : trace.ops.ids()) {
        if (const Op& op = trace.ops[id]; !op.rendezvous.empty())
            all[{op.module, op.program, op.rendezvous}].push_back(id);
    }
    absl::flat_hash_map<OpId, OpId> leads;
    for (const auto& [name, members] : all) {
        const OpId lead = std::ranges::min(members, {}, [&](OpId op) {
            return std::pair(trace.ops[op].isAsyncDone, partOf(trace.ops[op]) != &Rendezvous::send);
        });
        for (const OpId member : members) leads[member] = lead;
        setPayload(trace, lead, members);
    }
    return leads;
}

/// Puts each op with the others of its execution. A channel has one transfer under way at a time.
class RendezvousSweep {
public:
    explicit RendezvousSweep(std::vector<Rendezvous>& all) : all_(all) {}

    void add(OpId lead, Part part, EventRef event) {
        Latest& latest = latest_[lead];
        // The next execution may have begun with its recv.
        std::optional<std::size_t> place = part == &Rendezvous::sendDone ? latest.send : latest.any;
        const bool isStart = part == &Rendezvous::send || part == &Rendezvous::recv;
        if (!place || all_[*place].*part || (isStart && all_[*place].recvDone)) {
            if (part == &Rendezvous::sendDone) return;
            place = latest.any = all_.size();
            all_.push_back({lead});
        }
        all_[*place].*part = event;
        if (part == &Rendezvous::send) latest.send = place;
    }

private:
    struct Latest {
        std::optional<std::size_t> any;
        std::optional<std::size_t> send;
    };

    std::vector<Rendezvous>& all_;
    absl::flat_hash_map<OpId, Latest> latest_;
};

}  // namespace

void describeInterSlice(std::string_view hloText, Op& op, StringPool& strings) {
    if (!contains(hloText, "xla_megascale")) return;
    std::string type = absl::AsciiStrToLower(
        std::string(between(hloText, "_xla_megascale_transfer_type=\"", "\"").value_or("transfer")));
    std::ranges::replace(type, '_', '-');
    op.interSlice = strings.intern(type);
    op.rendezvous = strings.intern(between(hloText, "_xla_host_transfer_rendezvous=\"", "\"").value_or(""));
}

std::int64_t slicesIn(std::string_view info) {
    constexpr auto kMessage = protozero::pbf_wire_type::length_delimited;
    std::int64_t count = 0;
    try {
        protozero::pbf_reader reader(info.data(), info.size());
        if (!reader.next(2, kMessage)) return 0;
        for (protozero::pbf_reader group = reader.get_message(); group.next(1, kMessage); group.skip())
            ++count;
    } catch (const protozero::exception&) {
        return 0;
    }
    return count;
}

void markInterSliceTraffic(Trace& trace) {
    // By name, and by channel.
    std::map<std::tuple<std::string_view, std::optional<ProgramId>, std::string>, const Op*> starts;
    const auto channelOf = [](const Op& op) {
        return fmt::format("{} {}", contains(op.category, "send"),
                           between(op.hloText, "channel_id=", ",").value_or(op.name));
    };
    for (const Op& op : trace.ops) {
        if (op.interSlice.empty() || op.isAsyncDone) continue;
        starts[{op.module, op.program, std::string(op.name)}] = &op;
        starts[{op.module, op.program, channelOf(op)}] = &op;
    }
    for (Op& op : trace.ops) {
        if (!starts.empty() && op.isAsyncDone && op.rendezvous.empty() &&
            containsAny(op.category, {"send", "recv"})) {
            const std::optional<hlo::Signature> done = hlo::Signature::parse(op.hloText);
            auto start = starts.find({op.module, op.program, done ? done->firstOperand : ""});
            if (start == starts.end()) start = starts.find({op.module, op.program, channelOf(op)});
            if (start != starts.end())
                std::tie(op.interSlice, op.rendezvous) =
                    std::pair(start->second->interSlice, start->second->rendezvous);
        }
        if (!op.interSlice.empty()) op.kind = Kind::Communication;
    }
}

void findRendezvous(Trace& trace, const Task& task) {
    const absl::flat_hash_map<OpId, OpId> leads = leadsOf(trace);
    if (leads.empty()) return;
    for (Device& device : trace.devices) {
        if (device.opLanes.empty()) continue;
        RendezvousSweep sweep(device.rendezvous);
        const LaneId lane = device.opLanes.front();
        for (EventIndex index = 0; index < trace.lanes[lane].events.size(); ++index) {
            task.poll(index);
            const std::optional<OpId> op = trace.typeOf({lane, index}).op;
            if (op && !trace.ops[*op].rendezvous.empty())
                sweep.add(leads.at(*op), partOf(trace.ops[*op]), {lane, index});
        }
    }
}

}  // namespace ridgeline::xspace
