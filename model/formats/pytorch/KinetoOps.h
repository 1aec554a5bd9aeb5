#pragma once

#include <absl/container/node_hash_map.h>

#include "model/formats/pytorch/Calls.h"
#include "model/formats/pytorch/OperatorCosts.h"
#include "model/ingest/HostBuilder.h"

namespace ridgeline::pytorch {

inline constexpr std::string_view kMtiaWork = "mtia_ccp_events";

enum class StreamWork : std::uint8_t { None, Kernel, Memcpy, Memset };
StreamWork streamWorkOf(const json::Variant& variant);

/// An operator that says nothing about itself is what its kernels' names say, if they agree for most of its
/// time.
void nameOperatorsByKernels(Trace& trace);

/// Finds the op that a kernel, or on a CPU an operator's call, is an execution of.
class KinetoOps {
public:
    KinetoOps(const HostBuilder& import, const json::TraceFile& file, Calls& calls);

    struct Types {
        TypeId first{};
        /// The call whose kernels are one execution, if any.
        std::optional<json::Place> CallPath::* joinedBy = nullptr;
        std::optional<TypeId> continuing;
        std::optional<TypeId> straying;
    };

    /// `path` leads to its launch. The kernel may be another file's, where it is that `variant`.
    Types& ofKernel(TypeId variant, const json::Variant& kernel, const CallPath& path);

    /// What ofKernel has already given, or null. Several threads may call it at once, each with its own
    /// `key`.
    Types* known(TypeId variant, const CallPath& path, std::vector<TypeId>& key);

    /// `path` ends in the operator.
    TypeId ofOperator(const CallPath& path);

private:
    /// What the calls around a launch say about its being a collective's.
    struct CollectiveCall {
        const json::Variant* described = nullptr;
        const json::Variant* annotation = nullptr;
        const json::Variant* reduced = nullptr;  ///< an all-reduce operator that records its tensor
        std::optional<Collective> named;         ///< by an operator
        std::optional<Semantics> inner;          ///< of another operator within it

        bool isThere() const { return described != nullptr || annotation != nullptr || named; }
    };

    CollectiveCall collectiveCallOf(const json::Variant& kernel, const CallPath& path) const;
    OpId operatorOp(const CallPath& path, const Origin& origin, std::string_view kernel);
    OpId collectiveOp(const json::Variant& kernel, const CollectiveCall& call, const Origin& origin);
    /// None unless the kernel is a matmul that a layer of Transformer Engine launches.
    std::optional<OpId> layerOp(const json::Variant& kernel, const CallPath& path, const Origin& origin);
    KernelId kernelOf(const json::Variant& kernel) const;
    Types describe(const json::Variant& kernel, const CallPath& path);
    std::pair<Types*, bool> lookUp(TypeId variant, const CallPath& path);

    const HostBuilder& import_;
    const json::TraceFile& file_;
    Calls& calls_;
    OperatorCosts costs_;
    absl::flat_hash_map<TypeId, std::optional<double>>
        gathered_;        ///< by layer, the ranks whose rows it gathers
    bool sends_ = false;  ///< whether the job sends or receives anywhere
    std::vector<TypeId> key_;
    absl::node_hash_map<std::vector<TypeId>, Types> known_;
    absl::flat_hash_map<std::tuple<const char*, OpId, std::optional<KernelId>, double>, TypeId> types_;
};

}  // namespace ridgeline::pytorch
