#include "app/gui/Loader.h"

#include <cmath>
#include <variant>

#include "app/gui/Dialogs.h"
#include "app/gui/PartsDialog.h"
#include "app/gui/Session.h"
#include "app/gui/Settings.h"
#include "model/platform/Cache.h"
#include "widgets/common/Strings.h"

namespace ridgeline {

namespace {

/// Remote ones are only listed.
std::vector<Run> runsAt(const std::filesystem::path& path, const Task& task) {
    if (!isRemote(path.native())) return findRuns(path, task);
    std::vector<Run> runs;
    std::ranges::transform(findRemoteRuns(path, task), std::back_inserter(runs), unfetched);
    return runs;
}

}  // namespace

Loader::Loader(QWidget* asker) : asker_(asker) {
    job_.onFailure = [this](const QString& message) {
        loaded_.clear();
        emit failed(message);
    };
    job_.onProgress = [this](Stage stage, double fraction) {
        // One bar for all stages, in rough proportion to their cost.
        constexpr std::array kStageStarts{0.0, 0.2, 0.9, 1.0};
        const auto number = static_cast<std::size_t>(stage);
        const QStringList texts{tr("Opening %1"), tr("Reading the events of %1"),
                                tr("Resolving the ops of %1")};
        emit progressed(texts[static_cast<int>(stage)].arg(name_),
                        std::lerp(kStageStarts.at(number), kStageStarts.at(number + 1), fraction));
    };
}

void Loader::load(const std::vector<std::filesystem::path>& paths, const Done& done) {
    const auto search = [paths](const Task& task) -> Choices {
        Choices choices;
        for (const std::filesystem::path& path : paths) choices.push_back(runsAt(path, task));
        if (choices.size() <= 2) return choices;
        std::vector<Run> hosts;
        hosts.reserve(choices.size());
        for (const std::vector<Run>& runs : choices) hosts.push_back(runs.front());
        const bool isOneJob = std::ranges::none_of(hosts, [](const Run& run) { return run.files.empty(); }) &&
                              areOneJob(hosts, task);
        return isOneJob ? Choices{std::vector{joinRuns(hosts)}} : choices;
    };
    emit progressed(tr("Looking for captures in %1").arg(labelText(paths.front().string())), 0);
    job_.start(search, [this, paths, done](Choices choices) {
        if (choices.size() > 2) return loadSeries(paths);
        for (const std::vector<Run>& runs : choices) {
            for (const Run& run : runs) lentRules_.erase(settings::pathOf(run.location));
        }
        loadRuns(std::move(choices), done);
    });
}

void Loader::loadLinks(const std::vector<Link>& links, const std::vector<OpRules>& rules, const Done& done) {
    const auto search = [links](const Task& task) {
        Choices choices;
        for (const Link& link : links) {
            if (isRemote(link.path.native())) {
                RemoteOrigin origin{.url = link.path, .session = link.file};
                for (const auto& [key, value] : link.fields) {
                    if (key == "fetch") origin.hosts.push_back(value);
                }
                choices.push_back({{.location = link.path, .remote = origin}});
                continue;
            }
            const std::vector<Run> runs = findRuns(link.path, task);
            std::vector<std::string> files{link.file};
            for (const auto& [key, value] : link.fields) {
                if (key == "and-file") files.push_back(value);
            }
            std::vector<Run> meant;
            for (const std::string& file : files)
                std::ranges::copy_if(runs, std::back_inserter(meant), [&](const Run& run) {
                    return std::ranges::count(run.files, link.path / file) > 0;
                });
            choices.push_back(meant.empty() ? runs : std::vector{joinRuns(meant)});
        }
        return choices;
    };
    emit progressed(tr("Looking for captures in %1").arg(labelText(links.front().path.string())), 0);
    job_.start(search, [this, rules, done](Choices choices) {
        for (std::size_t index = 0; index < choices.size(); ++index)
            lentRules_[settings::pathOf(choices[index].front().location)] = rules[index];
        loadRuns(std::move(choices), done);
    });
}

void Loader::reload(const std::vector<Loaded>& captures, const Done& done) {
    std::vector<Run> runs;
    std::ranges::transform(captures, std::back_inserter(runs), &Loaded::run);
    const auto search = [runs](const Task& task) {
        Choices choices;
        for (const Run& run : runs)
            choices.push_back({run.remote
                                   ? Run{.name = run.name, .location = run.remote->url, .remote = run.remote}
                                   : findAgain(run, task)});
        return choices;
    };
    emit progressed(tr("Opening %1").arg(labelText(runs.front().name)), 0);
    job_.start(search, [this, done, runs](Choices choices) { loadRuns(std::move(choices), done, runs); });
}

void Loader::loadRuns(Choices choices, Done done, std::vector<Run> sharingRules) {
    sharingRules_ = std::move(sharingRules);
    pending_ = std::move(choices);
    loaded_.clear();
    done_ = std::move(done);
    next();
}

void Loader::next() {
    if (pending_.empty()) {
        emit paused();
        std::exchange(done_, {})(std::exchange(loaded_, {}));
        return;
    }
    const std::vector<Run> runs = std::move(pending_.front());
    pending_.pop_front();
    if (runs.size() > 1) lastChoice_ = runs;
    if (runs.size() == 1 || asker_ == nullptr) {
        read(runs.front());
    } else {
        emit paused();
        dialogs::chooseRun(asker_, runs, [this](const Run& run) { read(run); });
    }
}

void Loader::loadSeries(const std::vector<std::filesystem::path>& paths) {
    emit progressed(tr("Looking for captures in %1").arg(labelText(paths.front().string())), 0);
    job_.start([paths](const Task& task) { return seriesAt(paths, task); },
               [this](const std::vector<Run>& runs) { loadSeries(runs); });
}

void Loader::loadSeries(const std::vector<Run>& runs) {
    name_ = tr("%1 runs").arg(runs.size());
    emit progressed(tr("Opening %1").arg(name_), 0);
    job_.start([runs, options = LoadOptions{.alignClocks = options_.alignClocks, .rules = options_.rules},
                assumptions =
                    forSeries_](const Task& task) { return figuresOf(runs, options, {}, assumptions, task); },
               [this, runs](const std::vector<RunFigures>& figures) {
                   emit paused();
                   emit seriesRead(runs, figures);
               });
}

void Loader::loadEvents(std::shared_ptr<const Trace> summarized, const std::vector<std::string>& hosts,
                        const Done& done) {
    name_ = labelText(listBriefly(hosts).text());
    emit progressed(tr("Opening %1").arg(name_), 0);
    job_.start(
        [summarized = std::move(summarized), hosts, options = options_](const Task& task) {
            auto [run, trace] = loadEventsOf(*summarized, hosts, task, options);
            return Loaded{run, freedOffUiThread(std::move(trace)), stampsOf(run), {}, fingerprintOf(run)};
        },
        [this, done](const Loaded& loaded) {
            emit paused();
            done({loaded});
        });
}

void Loader::fetch(const Run& run) {
    static constexpr std::uint64_t kMuch = 1'000'000'000;
    emit progressed(tr("Looking for captures in %1").arg(labelText(run.location.string())), 0);
    job_.start([run](const Task& task) { return listAgain(run, task); },
               [this, hosts = run.remote.value().hosts](const RemoteRun& listed) {
                   std::uint64_t size = 0;
                   for (const RemoteRun::Host& host : listed.hosts) size += host.size();
                   if (!hosts.empty() || asker_ == nullptr || listed.hosts.size() == 1 ||
                       size <= std::min(kMuch, cacheLimit()))
                       return fetch(listed, hosts);
                   emit paused();
                   dialogs::chooseHostsToFetch(
                       asker_, listed,
                       [this, listed](const std::vector<std::string>& chosen) { fetch(listed, chosen); });
               });
}

void Loader::fetch(const RemoteRun& run, const std::vector<std::string>& hosts) {
    name_ = labelText(run.url);
    emit progressed(tr("Opening %1").arg(name_), 0);
    job_.start([run, hosts](const Task& task) { return fetchRun(run, hosts, task); },
               [this](std::vector<Run> runs) {
                   pending_.push_front(std::move(runs));
                   next();
               });
}

void Loader::offerParts(const Run& run, const TooLarge& refusal, const std::vector<LoadUnit>& leftOut) {
    if (asker_ == nullptr || refusal.units.size() == 1) {
        job_.onFailure(errorText(refusal));
        return;
    }
    emit paused();
    auto* dialog = new PartsDialog(name_, refusal, asker_);
    connect(dialog, &QDialog::accepted, this, [this, dialog, run, leftOut] {
        std::vector<LoadUnit> parts = dialog->leftOut();
        parts.insert(parts.end(), leftOut.begin(), leftOut.end());
        read(run, std::move(parts));
    });
    dialog->open();
}

void Loader::startKeeping(Keeping keep) {
    const auto job = keepings_.emplace(keepings_.end());
    job->start(
        [keep = std::move(keep)](const Task& task) {
            keep(task);
            return std::monostate();
        },
        [this, job](std::monostate) { keepings_.erase(job); });
}

void Loader::read(const Run& run, std::vector<LoadUnit> leftOut) {
    if (run.files.empty()) return fetch(run);
    using Result = std::variant<Loaded, TooLarge>;
    LoadOptions options = options_;
    options.leftOut = std::move(leftOut);
    name_ = labelText(run.name);
    emit progressed(tr("Opening %1").arg(name_), 0);
    std::vector<Run> owners = sharingRules_.empty() ? std::vector{run} : sharingRules_;
    OpRules lent;
    for (const Run& owner : owners) lent = lent.followedBy(lentRules_[settings::pathOf(owner.location)]);
    if (asker_ == nullptr) owners.clear();
    const auto keep = std::make_shared<Keeping>();
    options.keepLater = [keep](Keeping keeping) { *keep = std::move(keeping); };
    job_.start(
        [run, options, owners, lent](const Task& task) -> Result {
            Loaded loaded{.run = run, .stamps = stampsOf(run), .fingerprint = fingerprintOf(run)};
            for (const Run& owner : owners)
                loaded.rules =
                    loaded.rules.followedBy(settings::opRulesFor(settings::pathOf(owner.location)));
            loaded.rules = loaded.rules.followedBy(lent);
            LoadOptions ruled = options;
            ruled.rules = loaded.rules.followedBy(options.rules);
            try {
                loaded.trace = freedOffUiThread(loadRun(run, task, ruled));
                return loaded;
            } catch (const TooLarge& refusal) {
                return refusal;
            }
        },
        [this, run, leftOut = options.leftOut, keep](const Result& result) {
            if (const auto* refusal = std::get_if<TooLarge>(&result)) {
                offerParts(run, *refusal, leftOut);
                return;
            }
            loaded_.push_back(std::get<Loaded>(result));
            if (*keep) startKeeping(std::exchange(*keep, {}));
            next();
        });
}

}  // namespace ridgeline
