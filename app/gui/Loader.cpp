#include "app/gui/Loader.h"

#include <cmath>
#include <variant>

#include "app/gui/Dialogs.h"
#include "app/gui/PartsDialog.h"
#include "app/gui/Session.h"
#include "app/gui/Settings.h"
#include "widgets/common/Strings.h"

namespace ridgeline {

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
        for (const std::filesystem::path& path : paths) choices.push_back(findRuns(path, task));
        if (choices.size() <= 2) return choices;
        // More than two can only be the hosts of one job.
        std::vector<Run> hosts;
        hosts.reserve(choices.size());
        for (const std::vector<Run>& runs : choices) hosts.push_back(runs.front());
        return {std::vector{joinRuns(hosts)}};
    };
    emit progressed(tr("Looking for captures in %1").arg(labelText(paths.front().string())), 0);
    job_.start(search, [this, done](Choices choices) {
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
        for (const Run& run : runs) choices.push_back({findAgain(run, task)});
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

void Loader::read(const Run& run, std::vector<LoadUnit> leftOut) {
    using Result = std::variant<Loaded, TooLarge>;
    LoadOptions options = options_;
    options.leftOut = std::move(leftOut);
    name_ = labelText(run.name);
    emit progressed(tr("Opening %1").arg(name_), 0);
    std::vector<Run> owners = sharingRules_.empty() ? std::vector{run} : sharingRules_;
    OpRules lent;
    for (const Run& owner : owners) lent = lent.followedBy(lentRules_[settings::pathOf(owner.location)]);
    if (asker_ == nullptr) owners.clear();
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
        [this, run, options](const Result& result) {
            if (const auto* refusal = std::get_if<TooLarge>(&result)) {
                offerParts(run, *refusal, options.leftOut);
                return;
            }
            loaded_.push_back(std::get<Loaded>(result));
            next();
        });
}

}  // namespace ridgeline
