#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <future>

#include "app/mcp/ViewArguments.h"
#include "app/python/ArrowStream.h"
#include "app/python/OpenRun.h"
#include "model/base/Error.h"
#include "model/base/KernelName.h"
#include "model/base/MemoryLimit.h"
#include "model/base/Text.h"
#include "model/session/HostSummary.h"
#include "model/session/Remote.h"
#include "model/session/Summarize.h"
#include "model/table/Writers.h"

namespace ridgeline::python {
namespace {

namespace py = pybind11;

/// Runs work(task) on a thread of its own and without the GIL, and stops it for Ctrl+C.
template <typename Work>
auto interruptibly(const Work& work) {
    std::stop_source stop;  // NOLINT(misc-const-correctness): libc++ cannot stop a const one
    auto result = std::async(std::launch::async, [&] {
        const MemoryGuard guard;
        return work(Task(stop.get_token()));
    });
    const auto waitsFor = [&](auto time) {
        const py::gil_scoped_release released;
        return result.wait_for(time) == std::future_status::timeout;
    };
    while (waitsFor(std::chrono::milliseconds(50))) {
        if (PyErr_CheckSignals() == 0) continue;
        stop.request_stop();
        waitsFor(std::chrono::hours(1));
        throw py::error_already_set();
    }
    return result.get();
}

py::object objectOf(const Cell& cell) {
    if (isText(cell)) return py::str(toValidUtf8(textIn(cell)));
    if (const auto* whole = std::get_if<std::int64_t>(&cell)) return py::int_(*whole);
    if (const auto* real = std::get_if<double>(&cell)) return py::float_(*real);
    return isKnown(cell) ? py::object(py::bool_(std::get<bool>(cell))) : py::none();
}

py::list notesOf(const std::vector<Note>& notes) {
    py::list all;
    for (const Note& note : notes)
        all.append(py::make_tuple(note.levelName(), note.code, note.message(), note.losesData()));
    return all;
}

/// The titles, and then each of the first rows, as people read them.
std::vector<std::vector<std::string>> previewOf(const Frame& frame) {
    const Table& head = frame.head;
    std::vector<std::vector<std::string>> lines(head.rows.size() + 1);
    for (const std::size_t column : head.shownColumns()) {
        lines[0].emplace_back(head.columns[column].title);
        for (std::size_t row = 0; row < head.rows.size(); ++row) {
            const std::string indent(lines[0].size() == 1 ? 2 * head.rows[row].depth : 0, ' ');
            lines[row + 1].push_back(indent + toPrintable(shortKernelName(formatCell(
                                                  head.rows[row].cells[column], head.columns[column].unit))));
        }
    }
    return lines;
}

void defineFrame(py::module_& module) {
    py::class_<Frame, std::shared_ptr<Frame>>(module, "Frame")
        .def_readonly("size", &Frame::size)
        .def_readonly("omitted", &Frame::omitted)
        .def("keys", [](const Frame& frame) { return mcp::namesOf(frame.columns, &ArrowColumn::key); })
        .def("row",
             [](const Frame& frame, std::size_t row) {
                 if (row >= frame.size) throw py::index_error("no such row");
                 py::list cells;
                 for (const ArrowColumn& column : frame.columns) cells.append(objectOf(column.at(row)));
                 return cells;
             })
        .def("figures",
             [](const Frame& frame) {
                 py::list all;
                 for (const Figure& each : frame.head.figures)
                     all.append(py::make_tuple(each.key, objectOf(each.value),
                                               each.isShown() ? each.title : "", toPrintable(each.text())));
                 return all;
             })
        .def("notes", [](const Frame& frame) { return notesOf(frame.head.notes); })
        .def("preview", previewOf)
        .def("text", [](const Frame& frame) { return toText(frame.head); })
        .def("stream", [](const std::shared_ptr<Frame>& frame) {
            static constexpr const char* kName = "arrow_array_stream";
            return py::reinterpret_steal<py::object>(PyCapsule_New(
                newArrowStream(frame), kName,
                [](PyObject* capsule) { deleteArrowStream(PyCapsule_GetPointer(capsule, kName)); }));
        });
}

void defineRun(py::module_& module) {
    py::class_<OpenRun>(module, "OpenRun")
        .def(py::init([](const std::string& path, const std::string& keywords) {
            return interruptibly([&](const Task& task) { return OpenRun(path, keywords, task); });
        }))
        .def("name", [](const OpenRun& open) { return toValidUtf8(open.run.name); })
        .def("link",
             [](const OpenRun& open, const std::string& view) { return linkText(open.run.linkTo(view)); })
        .def("notes", [](const OpenRun& open) { return notesOf(open.trace->notes); })
        .def("ask",
             [](const OpenRun& open, const std::string& view, const std::string& keywords) {
                 return interruptibly([&](const Task& task) {
                     return std::make_shared<Frame>(open.ask(view, keywords, task));
                 });
             })
        .def("compare", [](const OpenRun& open, const OpenRun& after, const std::string& keywords) {
            return interruptibly([&](const Task& task) {
                return std::make_shared<Frame>(open.compare(after, keywords, task));
            });
        });
}

/// What ridgeline.fleet needs. It lists and copies the files itself.
void defineFleet(py::module_& module) {
    using Listed = std::tuple<std::string, std::uint64_t, double>;
    module.def("hosts_among", [](const std::string& folder, const std::vector<Listed>& files,
                                 const std::vector<std::string>& names) {
        RemoteListing listing{folder};
        for (const auto& [path, size, modified] : files) listing.files.push_back({path, size, modified});
        const std::vector<RemoteRun> runs = runsInListing(listing);
        const RemoteRun& run = chooseRemoteRun(runs, names);
        std::vector<std::vector<std::string>> hosts;
        for (const RemoteRun::Host& host : run.hosts)
            std::ranges::transform(host.files, std::back_inserter(hosts.emplace_back()), &RemoteFile::path);
        return std::pair(run.folder, hosts);
    });
    module.def("summarize_copy", [](const std::string& copy, const std::vector<std::string>& files,
                                    const std::string& folder, const std::string& rules) {
        std::vector<std::tuple<std::string, std::string, bool>> made;
        interruptibly([&](const Task& task) {
            Run run{.location = copy, .remote = RemoteOrigin{folder, copy}};
            for (const std::string& file : files) run.files.push_back(std::filesystem::path(copy) / file);
            return summarizeHosts(run,
                                  {.rules = rules.empty() ? OpRules() : OpRules::parse(rules, "op_rules")},
                                  task, [&](const std::string& name, const std::string& bytes, bool isLost) {
                                      made.emplace_back(name, bytes, isLost);
                                  });
        });
        py::list all;
        for (const auto& [name, bytes, isLost] : made)
            all.append(py::make_tuple(name, py::bytes(bytes), isLost));
        return all;
    });
    module.def("summary_of_lost", [](const std::string& file, const std::string& cause) {
        return py::make_tuple(summaryNameFor(file), py::bytes(summaryOfLostHost({{file}}, cause)), true);
    });
    module.def("merge", [](const std::vector<py::bytes>& summaries) {
        const TemporaryFolder work;
        std::vector<File> files;
        for (const py::bytes& each : summaries)
            files.emplace_back(File::temporary("a summary")).append(std::string_view(each));
        mergeSummaries(std::move(files), work.path() / "merged");
        const File merged = File::open(work.path() / "merged");
        return py::bytes(merged.readUpTo(0, merged.size()));
    });
}

void defineErrors(py::module_& module) {
    // A path in a message need not be UTF-8.
    static const py::handle kUsage =
        py::exception<UsageError>(module, "UsageError", PyExc_ValueError).release();
    static const py::handle kFile = py::exception<FileError>(module, "CaptureError", PyExc_OSError).release();

    py::register_local_exception_translator([](std::exception_ptr thrown) {
        try {
            std::rethrow_exception(std::move(thrown));
        } catch (const UsageError& error) {
            PyErr_SetString(kUsage.ptr(), toValidUtf8(error.what()).c_str());
        } catch (const Error& error) {
            PyErr_SetString(kFile.ptr(), toValidUtf8(error.what()).c_str());
        } catch (const std::bad_alloc&) {
            PyErr_SetString(PyExc_MemoryError, explainMemoryShortage().c_str());
        }
    });
}

std::map<std::string_view, std::vector<std::string>> keywordsByView() {
    std::map<std::string_view, std::vector<std::string>> all;
    for (const View& view : allViews())
        all[view.name] = mcp::namesOf(mcp::optionParameters(view), &mcp::Parameter::name);
    return all;
}

}  // namespace
}  // namespace ridgeline::python

PYBIND11_MODULE(_core, module) {
    using namespace ridgeline::python;
    module.attr("version") = RIDGELINE_VERSION;
    module.def("views", keywordsByView);
    defineErrors(module);
    defineFrame(module);
    defineRun(module);
    defineFleet(module);
    module.def("is_remote", [](const std::string& path) { return ridgeline::isRemote(path); });
    module.def("runs", [](const std::vector<std::string>& paths, const std::string& keywords) {
        return interruptibly([&](const ridgeline::Task& task) {
            return std::make_shared<Frame>(runsAt(paths, keywords, task));
        });
    });
}
