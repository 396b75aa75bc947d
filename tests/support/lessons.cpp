#include "tests/support/lessons.h"

#include "core/models/catalogue.h"

namespace lexiscope::test {

Json smallLesson() {
    return Json::parse(R"json({
        "version": 1, "title": "Small <b>&</b> quick", "corpus": "builtin:weather",
        "runs": [
            {"name": "short", "model": "ngram", "corpus": "builtin:weather", "settings": {"order": 1}},
            {"name": "long", "model": "ngram", "corpus": "builtin:weather", "settings": {"order": 2}}],
        "steps": [
            {"title": "History", "text": "<script>notes</script>", "equation": "P(w | h)", "try": "Type more.",
             "view": {"page": "predict", "runs": ["short", "long"], "text": "the rain"}, "cards": ["Next token"],
             "claim": {"says": "History helps.", "figure": "Perplexity", "expect": "falling", "measure": "perplexity",
                       "options": {"text": "the rain is cold"}, "of": ["short", "long"]}},
            {"title": "The text", "view": {"page": "data", "choices": {"corpus": "builtin:weather"}}}]})json");
}

Lesson shrunk(const Lesson& lesson) {
    constexpr int words = 2000;
    Json texts = Json::array();
    Json content = withStringsReplaced(lesson.content, [&](const std::string& each) {
        if (!each.starts_with("builtin:") || each == "builtin:weather" || each == "builtin:wordings" ||
            each == "builtin:copy" || each.find("builtin:trans") == 0)
            return each;
        const Json slice{{"name", each}, {"from", each}, {"words", words}};
        if (std::ranges::count(texts, slice) == 0) texts.push_back(slice);
        return "text:" + each;
    });
    content.erase("corpus");
    for (const Json& text : content.value("texts", Json::array())) texts.push_back(text);
    content["texts"] = texts;
    for (Json& run : content["runs"]) {
        run["seeds"] = 1;
        const Declaration& declaration = familyNamed(run["model"].get<std::string>()).declaration;
        Json small{{"steps", 2},     {"epochs", 1},      {"examples", 40}, {"validations", 1},
                   {"min-count", 1}, {"max-seconds", 0}, {"threads", 1},   {"buckets", 1000}};
        const auto isItsSlice = [&](const Json& text) {
            return text.contains("from") && "text:" + text["name"].get<std::string>() == run.value("corpus", "");
        };
        if (std::ranges::any_of(texts, isItsSlice)) small["holdout"] = 0.1;
        if (!run.contains("settings")) run["settings"] = Json::object();
        // Runs that differ in their length go on doing so.
        small["steps"] = 2 + run["settings"].value("steps", 0) / 400;
        run["settings"].update(declaredAmong(declaration, small));
    }
    const std::function<void(Json&)> shorten = [&](Json& value) {
        if (value.contains("longest")) value["longest"] = 256;
        if (value.contains("samples")) value["samples"] = 5;
        if (value.is_structured()) std::ranges::for_each(value, shorten);
    };
    shorten(content["steps"]);
    return Lesson::from(content);
}

Preparation prepared(Workspace& workspace, const Lesson& lesson) {
    Preparation preparation(workspace, lesson);
    preparation.complete(workspace, {}, [&](const Run& run) { resumeRun(workspace, run.id); });
    return preparation;
}

}  // namespace lexiscope::test
