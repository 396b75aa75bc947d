#include "core/lessons/lesson.h"

#include <algorithm>

#include "core/base/json_file.h"
#include "core/download/hub.h"
#include "core/lessons/measures.h"
#include "core/models/catalogue.h"
#include "core/runs/plan.h"
#include "core/runs/sources.h"
#include "core/store/runs.h"
#include "core/text/builtin.h"

namespace lexiscope {
namespace {

constexpr int lessonVersion = 1;

/// Calls `check`, and prefixes any error with its location in the lesson file.
void within(const JsonFields& fields, const std::function<void()>& check) {
    try {
        check();
    } catch (const Error& error) {
        throw fields.error(error.what());
    }
}

template <typename Enum>
Enum enumIn(const JsonFields& fields, const std::string& key, const std::vector<std::string>& names) {
    return static_cast<Enum>(std::ranges::find(names, fields.choice(key, names)) - names.begin());
}

/// A lesson file is untrusted, so it may not name a file to train on.
void requireSource(const Lesson& lesson, const JsonFields& fields, const std::string& source) {
    if (findBuiltinCorpus(source) != nullptr || source.starts_with(storedPrefix) || lesson.text(source) != nullptr)
        return;
    throw fields.error(fmt::format(
        "{} is neither a built-in corpus, corpus:NAME, nor text:NAME for one of the lesson's earlier texts.",
        inQuotes(source)));
}

void requireRun(const Lesson& lesson, const JsonFields& fields, const std::string& name) {
    if (lesson.run(name) == nullptr && !isId(name) && !name.starts_with(starterPrefix))
        throw fields.error(fmt::format("{} is neither one of the lesson's runs, a starter model, nor a run's whole id.",
                                       inQuotes(name)));
}

void requireReferences(const Lesson& lesson, const JsonFields& fields, const Json& value) {
    withStringsReplaced(value, [&](const std::string& each) {
        if (each.starts_with(lessonTextPrefix)) requireSource(lesson, fields, each);
        if (each.starts_with(lessonRunPrefix)) requireRun(lesson, fields, each.substr(lessonRunPrefix.size()));
        return each;
    });
}

LessonText lessonTextFrom(const Lesson& lesson, const Json& value) {
    const JsonFields fields(value, fmt::format("Text {}", lesson.texts.size() + 1),
                            {"name", "title", "from", "lines", "words", "change"});
    LessonText text{fields.text("name"),
                    fields.text("title", ""),
                    fields.text("from", ""),
                    fields.texts("lines"),
                    fields.count("words", 0, 0, 1'000'000'000),
                    enumIn<LessonText::Change>(fields, "change", {"none", "unlabelled", "unspaced", "misplaced"})};
    if (text.from.empty() == text.lines.empty()) throw fields.error("it needs either “from” or “lines”.");
    if (!text.from.empty()) requireSource(lesson, fields, text.from);
    if (std::ranges::count(lesson.texts, text.name, &LessonText::name) > 0)
        throw fields.error(fmt::format("another text is called {}.", inQuotes(text.name)));
    return text;
}

LessonRun lessonRunFrom(const Lesson& lesson, const Json& value) {
    const JsonFields fields(value, fmt::format("Run {}", lesson.runs.size() + 1),
                            {"name", "model", "corpus", "preset", "settings", "base", "vectors", "seeds", "seconds"});
    LessonRun run{fields.text("name"),
                  fields.text("model"),
                  fields.text("corpus"),
                  fields.text("preset", ""),
                  fields.object("settings"),
                  {},
                  fields.count("seeds", 1, 1, 10),
                  fields.number("seconds", 0, 0, 1e6)};
    if (lesson.run(run.name) != nullptr)
        throw fields.error(fmt::format("another run is called {}.", inQuotes(run.name)));
    requireSource(lesson, fields, run.corpus);
    within(fields, [&] {
        const Family& family = familyNamed(run.model);
        if (!family.train) throw Error("{} is imported, not trained.", inQuotes(run.model));
        Settings(family.declaration, withPreset(family, {.preset = run.preset, .settings = run.settings}));
    });
    const std::vector<Family::BaseRole>& roles = familyNamed(run.model).baseRoles;
    for (const char* role : {"base", "vectors"}) {
        const auto known = std::ranges::find(roles, role, &Family::BaseRole::name);
        if (!fields.has(role) && (known == roles.end() || !known->required)) continue;
        if (known == roles.end()) throw fields.error(fmt::format("a {} takes no {}.", run.model, inQuotes(role)));
        requireRun(lesson, fields, run.bases[role] = fields.text(role));
    }
    return run;
}

Claim claimFrom(const Lesson& lesson, const Json& value, const std::string& place) {
    const JsonFields fields(value, place, {"says", "figure", "unit", "expect", "measure", "options", "of", "cause"});
    fields.text("expect");
    Claim claim{fields.text("says"),
                fields.text("figure"),
                fields.choice("unit", {"number", "percent"}) == "percent",
                enumIn<Claim::Expect>(fields, "expect", {"rising", "falling", "equal"}),
                {}};
    claim.cause = fields.text("cause", "");
    for (const Json& each : fields.list("of")) {
        const Json spelt = each.is_string() ? Json{{"run", each}} : each;
        const JsonFields own(spelt, fmt::format("{}, figure {}", place, claim.contenders.size() + 1),
                             {"label", "run", "measure", "options"});
        Claim::Contender contender{own.has("run") ? own.text("label", own.text("run")) : own.text("label"),
                                   own.text("run", ""), (own.has("measure") ? own : fields).text("measure"),
                                   own.has("measure") ? Json::object() : fields.object("options")};
        contender.options.update(own.object("options"));
        within(own, [&] { measureNamed(contender.measure).check(contender.options, !contender.run.empty()); });
        if (!contender.run.empty()) requireRun(lesson, own, contender.run);
        requireReferences(lesson, own, contender.options);
        claim.contenders.push_back(std::move(contender));
    }
    if (claim.contenders.size() < 2) throw fields.error("“of” must list two figures or more.");
    return claim;
}

ViewState stepViewFrom(const Lesson& lesson, const Json& value, const std::string& place) {
    const JsonFields fields(value, place, {"version", "page", "runs", "text", "choices"});
    fields.text("page");
    fields.choice("page",
                  {"home", "data", "train", "words", "compare", "predict", "attention", "inside", "layers", "tasks"});
    ViewState view;
    within(fields, [&] { view = ViewState::from(value); });
    for (const std::string& run : view.runs) requireRun(lesson, fields, run);
    requireReferences(lesson, fields, view.choices);
    return view;
}

LessonStep lessonStepFrom(const Lesson& lesson, const Json& value) {
    const std::string place = fmt::format("Step {}", lesson.steps.size() + 1);
    const JsonFields fields(
        value, place,
        {"title", "text", "equation", "try", "view", "cards", "words", "shares", "seeds", "published", "claim"});
    LessonStep step{.title = fields.text("title"),
                    .text = fields.text("text", ""),
                    .equation = fields.text("equation", ""),
                    .question = fields.text("try", ""),
                    .view = stepViewFrom(lesson, fields.object("view"), place + "'s view"),
                    .allSeeds = fields.flag("seeds"),
                    .published = fields.text("published", ""),
                    .words = fields.texts("words")};
    for (const Json& row : fields.list("cards")) {
        const Json titles = row.is_array() ? row : Json::array({row});
        if (!std::ranges::all_of(titles, &Json::is_string))
            throw fields.error("“cards” must list titles, or rows of titles.");
        step.cards.push_back(titles);
    }
    for (const Json& share : fields.list("shares")) {
        if (!share.is_number_integer() || share < 1 || share > 100)
            throw fields.error("“shares” must list whole numbers from 1 to 100.");
        step.shares.push_back(share);
    }
    if (!step.published.empty() && !step.published.starts_with(hubPrefix))
        throw fields.error("“published” must be like hf:OWNER/NAME.");
    if (fields.has("claim")) step.claim = claimFrom(lesson, fields.object("claim"), place + "'s claim");
    return step;
}

}  // namespace

Json withStringsReplaced(const Json& value, const std::function<std::string(const std::string&)>& replace) {
    if (value.is_string()) return replace(value.get<std::string>());
    if (!value.is_structured()) return value;
    Json result(value.type());
    for (const auto& item : value.items())
        (value.is_array() ? result.emplace_back() : result[replace(item.key())]) =
            withStringsReplaced(item.value(), replace);
    return result;
}

std::vector<std::string> LessonStep::runs() const {
    std::vector<std::string> names = view.runs;
    if (claim) std::ranges::transform(claim->contenders, std::back_inserter(names), &Claim::Contender::run);
    return names;
}

Lesson Lesson::from(const Json& content) {
    // The version is checked first, since a newer lesson may have keys that would be reported as unknown.
    if (valueOr(content, "version", 0.0) > lessonVersion)
        throw Error("This lesson is from a newer Lexiscope. Update to open it.");
    const JsonFields fields(content, "The lesson",
                            {"version", "title", "summary", "papers", "corpus", "texts", "runs", "steps"});
    fields.count("version", lessonVersion, 1, lessonVersion);
    Lesson lesson{.name = fields.text("title"),
                  .title = fields.text("title"),
                  .summary = fields.text("summary", ""),
                  .papers = fields.texts("papers"),
                  .corpus = fields.text("corpus", ""),
                  .content = content};
    if (!lesson.corpus.empty()) requireSource(lesson, fields, lesson.corpus);
    for (const Json& each : fields.list("texts")) lesson.texts.push_back(lessonTextFrom(lesson, each));
    for (const Json& each : fields.list("runs")) lesson.runs.push_back(lessonRunFrom(lesson, each));
    for (const Json& each : fields.list("steps")) lesson.steps.push_back(lessonStepFrom(lesson, each));
    return lesson;
}

Lesson Lesson::read(const Path& file) {
    const Json content = readWrittenJson(file);
    try {
        Lesson lesson = from(content);
        lesson.reference = std::filesystem::absolute(file).string();
        return lesson;
    } catch (const Error& error) {
        throw Error("{}: {}", file.string(), error.what());
    }
}

Json Lesson::blank(const std::string& title) {
    return {{"version", lessonVersion}, {"title", title}, {"steps", Json::array()}};
}

Lesson Lesson::on(const std::string& source, const std::string& corpusName) const {
    if (source == corpus) return *this;
    if (corpus.empty()) throw Error("{} has no corpus that another could replace.", inQuotes(title));
    Lesson other =
        from(withStringsReplaced(content, [&](const std::string& each) { return each == corpus ? source : each; }));
    other.name = name;
    other.title = title;
    other.reference = reference;
    other.number = number;
    other.ownCorpusName = corpusName;
    return other;
}

const LessonRun* Lesson::run(const std::string& runName) const {
    const auto found = std::ranges::find(runs, runName, &LessonRun::name);
    return found != runs.end() ? &*found : nullptr;
}

const LessonText* Lesson::text(const std::string& source) const {
    if (!source.starts_with(lessonTextPrefix)) return nullptr;
    const auto found = std::ranges::find(texts, source.substr(lessonTextPrefix.size()), &LessonText::name);
    return found != texts.end() ? &*found : nullptr;
}

}  // namespace lexiscope
