#include "model/hlo/ReplicaGroups.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>
#include <vector>

#include "model/base/Text.h"

namespace ridgeline::hlo {
namespace {

constexpr std::int64_t kMostDevices = 1 << 20;

using Numbers = std::vector<std::int64_t>;

/// Empty if any is not a number of devices.
Numbers numbersIn(std::optional<std::string_view> text) {
    Numbers numbers;
    for (const std::string_view item : split(text.value_or(""), ',')) {
        const std::int64_t number = parseInteger(item).value_or(-1);
        if (number < 0 || number > kMostDevices) return {};
        numbers.push_back(number);
    }
    return numbers;
}

/// 0,1,4,5 has the strides 1 and 4.
std::string stridesOf(const Numbers& sorted) {
    Numbers strides;
    for (std::size_t block = 1; block < sorted.size();) {
        const std::int64_t stride = sorted[block] - sorted.front();
        std::size_t repeats = 2;
        while (block * repeats < sorted.size() &&
               sorted[block * repeats] - sorted.front() == stride * static_cast<std::int64_t>(repeats))
            ++repeats;
        strides.push_back(stride);
        block *= repeats;
    }
    return strides.empty() ? "" : fmt::format("stride {}", fmt::join(strides, "+"));
}

std::optional<ReplicaGroups> fromFirstGroup(Numbers members, std::int64_t count) {
    if (members.empty()) return std::nullopt;
    std::ranges::sort(members);
    return ReplicaGroups{std::ssize(members),
                         count,
                         members.back() - members.front(),
                         count == 1 ? "all" : stridesOf(members),
                         false,
                         members};
}

/// What stands at these places once the numbers are laid out and transposed as in "[2,4]T(1,0)". Empty if
/// that is malformed.
Numbers transposed(Numbers places, const Numbers& layout, const Numbers& order) {
    if (layout.empty()) return {};
    Numbers strides(layout.size(), 1);
    for (std::size_t axis = layout.size() - 1; axis > 0; --axis)
        strides[axis - 1] = std::min(kMostDevices, strides[axis] * layout[axis]);
    for (std::int64_t& member : places) {
        std::int64_t rest = std::exchange(member, 0);
        for (std::size_t at = layout.size(); at > 0 && rest > 0; --at) {
            const std::size_t axis = order.size() == layout.size() ? order[at - 1] : at - 1;
            if (axis >= layout.size() || layout[axis] == 0) return {};
            member += rest % layout[axis] * strides[axis];
            rest /= layout[axis];
        }
    }
    return places;
}

/// "[4,2]<=[2,4]T(1,0)": the numbers laid out as 2 by 4, transposed, and cut into 4 groups of 2.
std::optional<ReplicaGroups> fromIota(std::string_view text) {
    text = text.substr(0, text.find(' '));
    const Numbers shape = numbersIn(between(text, "[", "]"));
    if (shape.size() != 2) return std::nullopt;
    Numbers layout = numbersIn(between(text, "<=[", "]"));
    if (layout.empty()) layout = {shape[0] * shape[1]};
    Numbers places(shape[1]);
    std::iota(places.begin(), places.end(), 0);
    return fromFirstGroup(transposed(std::move(places), layout, numbersIn(between(text, "T(", ")"))),
                          shape[0]);
}

/// The devices at these places of a mesh, whose order is "device_ids=(3,2,1,0)" or
/// "device_ids=([2,2]T(1,0))".
Numbers devicesAt(Numbers places, std::string_view mesh) {
    const std::optional<std::string_view> order = between(mesh, "device_ids=(", " ");
    if (!order) return places;
    if (order->starts_with('['))
        return transposed(std::move(places), numbersIn(between(*order, "[", "]")),
                          numbersIn(between(*order, "T(", ")")));
    const Numbers devices = numbersIn(order->substr(0, order->find(')')));
    for (std::int64_t& place : places) {
        if (place >= std::ssize(devices)) return {};
        place = devices[place];
    }
    return places;
}

bool isCompilersName(std::string_view axis) {
    return axis != "axis_" && withoutTrailingDigits(axis) == "axis_";
}

std::string_view unquoted(std::string_view name) {
    constexpr std::string_view kQuotes = " '\"";
    const std::size_t first = name.find_first_not_of(kQuotes);
    return first == std::string_view::npos ? ""
                                           : name.substr(first, name.find_last_not_of(kQuotes) + 1 - first);
}

/// "mesh['x'=2,'y'=4] {'y'}". A part of an axis is 'y':(2)2: of that size, after a part of the first size.
std::optional<ReplicaGroups> fromMesh(std::string_view text) {
    const std::vector<std::string_view> axes = split(between(text, "[", "]").value_or(""), ',');
    const std::vector<std::string_view> used = split(between(text, "{", "}").value_or(""), ',');
    std::int64_t groupSize = 1;
    std::vector<std::string_view> names;
    Numbers places{0};  // of the first group
    std::int64_t stride = 1;
    for (const std::string_view axis : std::views::reverse(axes)) {
        const std::string_view name = unquoted(axis.substr(0, axis.find('=')));
        const std::int64_t size = parseInteger(afterLast(axis, '=')).value_or(0);
        if (size < 1 || size > kMostDevices / stride) return std::nullopt;
        for (const std::string_view use : used) {
            if (unquoted(use.substr(0, use.find(':'))) != name) continue;
            const std::int64_t part = parseInteger(afterLast(use, ')')).value_or(size);
            const std::int64_t before = parseInteger(between(use, "(", ")").value_or("")).value_or(1);
            if (part < 1 || part > size || before < 1 || groupSize * part > kMostDevices) return std::nullopt;
            for (std::int64_t at = 0; at < groupSize * (part - 1); ++at)
                places.push_back(places[at] + (stride * (size / before / part)));
            groupSize *= part;
            if (part > 1) names.insert(names.begin(), name);
        }
        stride *= size;
    }
    std::optional<ReplicaGroups> groups =
        fromFirstGroup(devicesAt(std::move(places), text.substr(0, text.find('{'))), stride / groupSize);
    if (groups && std::ranges::none_of(names, isCompilersName)) {
        groups->axis = fmt::format("{}", fmt::join(names, "+"));
        groups->isNamed = !names.empty();
    }
    return groups;
}

}  // namespace

std::optional<ReplicaGroups> ReplicaGroups::parse(std::string_view attributes) {
    const std::string_view text = between(attributes, "replica_groups=", "\n").value_or("");
    if (text.starts_with("mesh")) return fromMesh(text);
    if (text.starts_with('[')) return fromIota(text);
    const std::size_t end = text.find("}}");
    if (!text.starts_with("{{") || end == std::string_view::npos) return std::nullopt;
    return fromFirstGroup(numbersIn(between(text, "{{", "}")), std::ranges::count(text.substr(1, end), '{'));
}

std::vector<std::int64_t> parsePairs(std::string_view attributes) {
    const std::string_view text = between(attributes, "source_target_pairs={", "\n").value_or("");
    const std::size_t end = text.find("}}");
    if (!text.starts_with('{') || end == std::string_view::npos) return {};
    std::string numbers(text.substr(0, end));
    std::erase_if(numbers, [](char letter) { return letter == '{' || letter == '}'; });
    return numbersIn(numbers);
}

std::optional<Mesh> Mesh::parse(std::string_view text) {
    Mesh mesh;
    for (const std::string_view axis : split(between(text, "mesh[", "]").value_or(text), ',')) {
        const std::string_view name = unquoted(axis.substr(0, axis.find('=')));
        const std::int64_t size = parseInteger(trimmed(afterLast(axis, '='))).value_or(0);
        if (std::ranges::count(axis, '=') != 1 || name.empty() || isCompilersName(name) || size < 1 ||
            size > kMostDevices / mesh.size_ || std::ranges::count(mesh.axes_ | std::views::keys, name) > 0)
            return std::nullopt;
        mesh.axes_.emplace_back(name, size);
        mesh.size_ *= size;
    }
    if (mesh.axes_.empty()) return std::nullopt;
    if (!contains(text, "device_ids=")) return mesh;
    mesh.places_.resize(mesh.size_);
    std::iota(mesh.places_.begin(), mesh.places_.end(), 0);
    const Numbers devices = devicesAt(mesh.places_, text);
    if (devices.empty() || std::ranges::max(devices) >= mesh.size_) return std::nullopt;
    for (std::int64_t place = 0; place < mesh.size_; ++place) mesh.places_[devices[place]] = place;
    return mesh;
}

std::string Mesh::axesAlong(std::span<const std::int64_t> members, std::size_t groupSize) const {
    if (members.empty() || std::ranges::max(members) >= size_) return {};
    std::vector<std::string_view> names;
    std::int64_t stride = size_;
    for (const auto& axis : axes_) {
        stride /= axis.second;
        const auto along = [&](std::size_t member) {
            return (places_.empty() ? members[member] : places_[members[member]]) / stride % axis.second;
        };
        if (std::ranges::any_of(std::views::iota(std::size_t{0}, members.size()), [&](std::size_t member) {
                return along(member) != along(member - (member % groupSize));
            }))
            names.push_back(axis.first);
    }
    return fmt::format("{}", fmt::join(names, "+"));
}

}  // namespace ridgeline::hlo
