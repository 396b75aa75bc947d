#include "core/lessons/shelf.h"

#include <algorithm>

#include "core/base/strings.h"
#include "core/runs/sources.h"
#include "core/store/lessons.h"
#include "core/store/runs.h"
#include "core/text/builtin.h"

namespace lexiscope {
namespace {

Lesson lessonFromStore(const StoredLesson& stored) {
    Lesson lesson = Lesson::from(stored.content);
    lesson.name = lesson.title = stored.name;
    lesson.reference = stored.id;
    return lesson;
}

Lesson storeUnderFreeName(Workspace& workspace, const std::string& id, const Json& content, const std::string& author) {
    const std::string title(trimmed(Lesson::from(content).title));
    StoredLesson stored{id, {}, content};
    workspace.database().transaction([&] {
        stored.name = freeName(title, author, [all = listLessons(workspace), &id](const std::string& name) {
            return std::ranges::any_of(all, [&](const Lesson& other) {
                return other.reference != id && (other.name == name || other.title == name);
            });
        });
        storeLesson(workspace, stored);
    });
    return lessonFromStore(stored);
}

}  // namespace

std::string freeName(const std::string& wanted, const std::string& author,
                     const std::function<bool(const std::string&)>& isTaken) {
    if (!isTaken(wanted)) return wanted;
    const std::string stem = author.empty() ? wanted : fmt::format("{} ({})", wanted, author);
    std::string name = stem;
    for (int copy = 2; isTaken(name); ++copy) name = fmt::format("{} {}", stem, copy);
    return name;
}

const std::vector<Lesson>& builtinLessons() {
    static const std::vector<Lesson> lessons = [] {
        // The files have names such as 01-counting.json.
        std::vector<Path> files(std::filesystem::directory_iterator(dataFolder() / "lessons"), {});
        std::ranges::sort(files);
        std::vector<Lesson> all;
        for (const Path& file : files) {
            Lesson& lesson = all.emplace_back(Lesson::read(file));
            const std::string stem = file.stem().string();
            lesson.name = lesson.reference = stem.substr(stem.find('-') + 1);
            lesson.number = all.size();
        }
        return all;
    }();
    return lessons;
}

std::vector<Lesson> listLessons(Workspace& workspace) {
    std::vector<Lesson> lessons = builtinLessons();
    std::ranges::transform(listStoredLessons(workspace), std::back_inserter(lessons), lessonFromStore);
    return lessons;
}

Lesson findLesson(Workspace& workspace, const std::string& reference) {
    const std::vector<Lesson> all = listLessons(workspace);
    std::vector<const Lesson*> begun;
    std::vector<std::string> names;
    const QString typed = qString(reference);
    for (const Lesson& lesson : all) {
        const QStringList keys{qString(lesson.name), qString(lesson.title), qString(lesson.reference)};
        if (keys.contains(typed) || (lesson.number > 0 && typed.toULongLong() == lesson.number)) return lesson;
        if (!typed.isEmpty() &&
            std::ranges::any_of(keys, [&](const QString& key) { return key.startsWith(typed, Qt::CaseInsensitive); }))
            begun.push_back(&lesson);
        names.push_back(lesson.name);
    }
    if (std::error_code tooLong; is_regular_file(Path(reference), tooLong)) return Lesson::read(reference);
    if (begun.size() == 1) return *begun.front();
    throw Error("{} {}. Choose from {}.",
                begun.empty() ? "There is no lesson or lesson file" : "Several lessons begin with", inQuotes(reference),
                join(names, ", "));
}

Lesson onOwnCorpus(Workspace& workspace, const Lesson& lesson, const std::string& source, const std::string& encoding) {
    if (source.empty()) return lesson;
    if (const Builtin* builtin = findBuiltinCorpus(source)) return lesson.on(source, builtin->title);
    if (lesson.corpus.empty()) return lesson.on(source, {});  // This throws before anything is copied.
    const StoredCorpus stored = source.starts_with(storedPrefix)
                                    ? findCorpus(workspace, source.substr(storedPrefix.size()))
                                    : storeCorpus(workspace, readSource(workspace.folder(), source, encoding));
    return lesson.on(storedSource(stored.id), stored.name);
}

Lesson addLesson(Workspace& workspace, const Json& content, const std::string& author) {
    for (const Lesson& lesson : listLessons(workspace)) {
        if (lesson.content == content) return lesson;
    }
    return storeUnderFreeName(workspace, newId(), content, author);
}

Lesson saveLesson(Workspace& workspace, const Lesson& lesson, const Json& content) {
    const bool own = isId(lesson.reference);
    Json saved = content;
    // A name that was given to avoid a clash stays, unless the title is what changed.
    if (own && content.value("title", Json()) == lesson.content.at("title")) saved["title"] = lesson.title;
    return storeUnderFreeName(workspace, own ? lesson.reference : newId(), saved, own ? "" : "edited");
}

void removeLesson(Workspace& workspace, const Lesson& lesson) {
    if (!isId(lesson.reference))
        throw Error("{} is not one of this workspace's own lessons, so it stays.", inQuotes(lesson.title));
    deleteLesson(workspace, lesson.reference);
}

Json stepFromView(Workspace& workspace, const SavedView& view, const Json& notes) {
    ViewState state = view.state;
    for (std::string& run : state.runs) run = findRun(workspace, run).id;
    Json step{{"title", view.name}};
    step.update(notes);
    step["view"] = state.json();
    return step;
}

Json withStepMoved(Json content, size_t from, size_t to) {
    Json& steps = content["steps"];
    if (std::max(from, to) >= steps.size()) throw UsageError("This lesson has {}.", countOf(steps.size(), "step"));
    const Json step = steps[from];
    steps.erase(from);
    steps.insert(steps.begin() + static_cast<ptrdiff_t>(to), step);
    return content;
}

}  // namespace lexiscope
