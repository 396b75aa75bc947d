#include "core/store/run_groups.h"

#include <QRegularExpression>

namespace lexiscope {
namespace {

constexpr const char* pinnedKey = "runs/pinned";
constexpr const char* hiddenKey = "runs/hidden";

/// A name that a sweep made, such as "ngram order=2 seed=1", in its parts.
struct SweptName {
    explicit SweptName(std::string_view name) {
        for (const std::string_view word : split(name, ' ')) {
            const bool isSetting =
                !stem.empty() && word.size() > 2 && word.substr(1, word.size() - 2).find('=') != std::string_view::npos;
            (isSetting ? settings : stem).emplace_back(word);
        }
    }

    std::vector<std::string> stem;
    std::vector<std::string> settings;
};

void describeGroup(RunGroup& group, const std::vector<Run>& runs) {
    using enum RunGroup::Kind;
    if (group.kind == Sweep || group.kind == Lesson) std::ranges::reverse(group.members);
    if (group.kind != Sweep) return;
    if (group.members.size() == 1) {
        group.kind = Single;
        return;
    }
    std::vector<std::string> names;
    names.reserve(group.members.size());
    for (const RunGroup::Member& member : group.members) names.push_back(runs[member.run].name);
    for (size_t i = 0; std::string & label : whatDiffers(names)) group.members[i++].label = std::move(label);
    const bool seeds =
        std::ranges::all_of(names, [&](const std::string& name) { return withoutSeed(name) == withoutSeed(names[0]); });
    if (seeds) group.kind = Seeds;
    group.title = seeds ? "Seeds: " + withoutSeed(names[0]) : "Sweep: " + join(SweptName(names[0]).stem, " ");
}

}  // namespace

std::string lessonOf(const Run& run) {
    if (!run.note.starts_with(lessonNote)) return {};
    return qString(run.note.substr(lessonNote.size())).remove(u'“').remove(u'”').toStdString();
}

std::string withoutSeed(const std::string& name) {
    static const QRegularExpression seed(R"( seed=\d+)");
    return qString(name).remove(seed).toStdString();
}

std::string batchKey(const Run& run) {
    if (run.isStarter()) return "starters";
    if (run.note.starts_with(lessonNote)) return run.note;
    const SweptName name(run.name);
    if (name.settings.empty()) return run.id;
    return join(
        {run.model, run.author, run.corpora.contains("train") ? run.corpora.at("train") : "", join(name.stem, " ")},
        "/");
}

std::vector<std::string> whatDiffers(const std::vector<std::string>& names) {
    const std::vector<SweptName> parts(names.begin(), names.end());
    const auto swept = [&](const SweptName& name) { return name.stem == parts[0].stem && !name.settings.empty(); };
    if (parts.size() < 2 || !std::ranges::all_of(parts, swept)) return names;
    std::vector<std::string> labels;
    for (const SweptName& name : parts) {
        std::vector<std::string> own = name.settings;
        std::erase_if(own, [&](const std::string& setting) {
            return std::ranges::all_of(
                parts, [&](const SweptName& other) { return std::ranges::count(other.settings, setting) > 0; });
        });
        labels.push_back(join(own.empty() ? name.settings : own, " "));
    }
    return labels;
}

std::string nameWithTask(const Run& run, const std::string& task) {
    const std::string name = withoutSeed(run.name);
    const bool generic = name == run.model ||
                         (name.starts_with(run.model + ' ') && parseNumber<int64_t>(name.substr(run.model.size() + 1)));
    return generic && !task.empty() ? fmt::format("{}: {}", run.name, task) : run.name;
}

RunFlags RunFlags::of(Workspace& workspace) {
    const auto idsIn = [&](const char* key) {
        const std::vector<std::string> ids = listPreference(workspace, key);
        return std::set(ids.begin(), ids.end());
    };
    return {idsIn(pinnedKey), idsIn(hiddenKey)};
}

void RunFlags::set(Workspace& workspace, const std::string& id, Flag flag, bool on) {
    workspace.requireWritable();
    workspace.database().transaction([&] {
        RunFlags flags = of(workspace);
        std::set<std::string>& own = flag == Flag::Pinned ? flags.pinned : flags.hidden;
        own.erase(id);
        if (on) {
            flags.pinned.erase(id);
            flags.hidden.erase(id);
            own.insert(id);
        }
        setPreference(workspace, pinnedKey, flags.pinned);
        setPreference(workspace, hiddenKey, flags.hidden);
    });
}

std::vector<RunGroup> groupRuns(const std::vector<Run>& runs, const RunFlags& flags) {
    using enum RunGroup::Kind;
    std::vector<RunGroup> groups;
    for (size_t index = 0; index < runs.size(); ++index) {
        const Run& run = runs[index];
        const std::string lesson = lessonOf(run);
        const RunGroup own = flags.pinned.contains(run.id)   ? RunGroup{Pinned, "pinned", "Pinned"}
                             : flags.hidden.contains(run.id) ? RunGroup{Hidden, "hidden", "Hidden"}
                             : run.isStarter()               ? RunGroup{Starters, batchKey(run), "Starter models"}
                             : !lesson.empty()               ? RunGroup{Lesson, batchKey(run), "Lesson: " + lesson}
                                                             : RunGroup{Sweep, batchKey(run)};
        const auto found = std::ranges::find(groups, own.key, &RunGroup::key);
        (found != groups.end() ? *found : groups.emplace_back(own)).members.push_back({index, run.name});
    }
    for (RunGroup& group : groups) describeGroup(group, runs);
    std::ranges::stable_sort(groups, {}, [](const RunGroup& group) {
        return group.kind == Pinned ? 0 : group.kind == Hidden ? 2 : 1;
    });
    return groups;
}

bool matchesSearch(const Run& run, std::string_view search) {
    const QString text = qString(join({run.name, run.model, run.note, run.author}, "\n"));
    return std::ranges::all_of(
        splitFields(search), [&](std::string_view word) { return text.contains(qString(word), Qt::CaseInsensitive); });
}

}  // namespace lexiscope
