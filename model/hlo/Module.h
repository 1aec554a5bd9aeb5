#pragma once

#include <absl/container/flat_hash_map.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ridgeline::wire {
class Instruction;
class LogicalBuffer;
class Program;
class Shape;
}  // namespace ridgeline::wire

namespace ridgeline::hlo {

struct Computation;

/// All that a program says of an instruction. Decoded, it takes ten times the memory, and a TPU's analyses
/// ask about few instructions. So it is decoded when first read, on any thread.
class Attributes {
public:
    Attributes() = default;
    Attributes(const Attributes&) = delete;
    Attributes& operator=(const Attributes&) = delete;
    ~Attributes();

    const wire::Instruction& operator*() const;
    const wire::Instruction* operator->() const { return &**this; }

    std::string_view encoded;

private:
    mutable std::atomic<const wire::Instruction*> decoded_ = nullptr;
};

/// Views and pointers live as long as the Module.
struct Instruction {
    std::string_view name;
    std::string_view opcode;
    std::string_view fusionKind;
    std::string_view customCallTarget;
    std::string_view opName;  ///< the framework's name stack
    /// Recent programs put the computation's id in the upper half of an id, but not in every field.
    std::uint32_t id = 0;
    bool isHostTransfer = false;
    std::vector<const Instruction*> operands;
    std::vector<const Instruction*> users;  ///< each once
    std::vector<const Computation*> callees;
    const Computation* parent = nullptr;
    Attributes attributes;
};

struct Computation {
    std::string_view name;
    std::int64_t id = 0;
    std::vector<Instruction> instructions;  ///< operands before their users
    const Instruction* root = nullptr;
    const Instruction* caller = nullptr;  ///< null for the entry, and when several instructions call this
    bool isEntry = false;
};

/// False if the serialized program has no while loop.
bool mayLoop(std::string_view program);

/// Of a while loop, if the compiler states it.
std::optional<std::int64_t> tripCountOf(const Instruction& loop);

struct SourceFrame {
    std::string_view file;
    int line = 0;
    std::string_view function;
};

/// Bytes that the compiler set aside in device memory.
struct BufferSizes {
    double arguments = 0;
    double temporaries = 0;
};

/// A compiled program's graph. References that lead nowhere are dropped, and a computation can only call
/// those before it, so following calls always ends.
class Module {
public:
    /// Null if the bytes are not a serialized program.
    static std::unique_ptr<const Module> parse(std::string bytes);

    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;
    ~Module();

    /// Callees before their callers.
    const std::vector<Computation>& computations() const { return computations_; }
    const Instruction* find(std::string_view name) const;
    /// In the order in which they run, or else as they are listed.
    std::vector<const Instruction*> scheduleOf(const Computation& computation) const;
    /// Without its computations.
    const wire::Program& program() const { return *program_; }

    /// None if the program comes without its buffer assignment.
    std::optional<BufferSizes> bufferSizes() const;

    /// XLA names a fusion's GPU kernel after the instruction, with _ for each . and -.
    const Instruction* findByKernelName(std::string_view kernel) const;

    /// Innermost frame first; empty if the program does not say.
    std::vector<SourceFrame> sourceStack(const Instruction& instruction) const;

private:
    explicit Module(std::string bytes);
    void findCallers();

    std::string bytes_;
    std::unique_ptr<wire::Program> program_;
    std::vector<Computation> computations_;
    absl::flat_hash_map<std::string_view, const Instruction*> byName_;
    mutable std::once_flag namesKernels_;  ///< only a GPU's graphs need them
    mutable absl::flat_hash_map<std::string, const Instruction*> fusionsByKernelName_;
};

/// A program that the first thread to ask decodes.
class LazyModule {
public:
    /// Null if what read() returns is no program.
    template <typename Read>
    const Module* get(const Read& read) const {
        const std::scoped_lock lock(mutex_);
        if (!module_) module_ = Module::parse(read());
        return module_->get();
    }

private:
    mutable std::mutex mutex_;
    mutable std::optional<std::unique_ptr<const Module>> module_;
};

}  // namespace ridgeline::hlo
