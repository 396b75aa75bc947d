// A lesson file, read and checked. docs/teaching.md describes its keys.
#pragma once

#include <map>
#include <optional>

#include "core/store/views.h"

namespace lexiscope {

// In a lesson's sources, views and options, these prefixes refer to the lesson's own texts and runs.
constexpr std::string_view lessonTextPrefix = "text:";
constexpr std::string_view lessonRunPrefix = "run:";

/// A corpus that a lesson makes, either from its own lines or from a sample of another corpus.
struct LessonText {
    enum class Change { None, Unlabelled, Unspaced, Misplaced };

    std::string name;
    std::string title;
    std::string from;
    std::vector<std::string> lines;
    size_t words = 0;  ///< The size of the sample; 0 takes the whole corpus.
    Change change = Change::None;
};

struct LessonRun {
    std::string name;
    std::string model;
    std::string corpus;
    std::string preset;
    Json settings;
    std::map<std::string, std::string> bases;  ///< The names of earlier runs, by role.
    size_t seeds = 1;
    double seconds = 0;  ///< The training time of one seed on the author's machine.
};

/// A claim that some measured figures, taken in order, rise, fall or are equal.
struct Claim {
    enum class Expect { Rising, Falling, Equal };
    struct Contender {
        std::string label;
        std::string run;  ///< Empty if the measure needs no run.
        std::string measure;
        Json options;
    };

    std::string says;
    std::string figure;
    bool percent = false;
    Expect expect = Expect::Rising;
    std::vector<Contender> contenders;
    std::string cause;  ///< Why the claim may not hold on the lesson's own corpus. It is shown only if it does not.
};

struct LessonStep {
    std::string title;
    std::string text;
    std::string equation;
    std::string question;
    ViewState view;
    std::vector<std::vector<std::string>> cards;  ///< Rows of the page's cards, by their titles.
    bool allSeeds = false;                        ///< Whether the view shows every seed of its runs.
    std::string published;                        ///< A model to offer, as "hf:OWNER/NAME".
    std::optional<Claim> claim;
    std::vector<int> shares;  ///< The relative height of each row of cards; the default is 1.

    std::vector<std::string> words;  ///< The words on the cards that the step's text relies on.

    /// Returns the names of the runs that the step shows, followed by the runs that its claim measures.
    std::vector<std::string> runs() const;
};

struct Lesson {
    /// Throws an error with the location and the cause if the content has an unknown key or is inconsistent.
    static Lesson from(const Json& content);
    static Lesson read(const Path& file);
    /// Returns the content of a lesson with no steps.
    static Json blank(const std::string& title);

    /// Returns the lesson with `source`, whose name is `corpusName`, in place of its corpus.
    Lesson on(const std::string& source, const std::string& corpusName) const;
    /// These two return null if the lesson has no such run or text.
    const LessonRun* run(const std::string& runName) const;
    const LessonText* text(const std::string& source) const;

    std::string name;       ///< The name that `lesson run` takes.
    std::string reference;  ///< The name, id or path that identifies this lesson uniquely.
    size_t number = 0;      ///< A built-in lesson's number, from 1; 0 for any other lesson.
    std::string title;
    std::string summary;
    std::vector<std::string> papers;
    std::string corpus;         ///< The source that users may replace with their own.
    std::string ownCorpusName;  ///< Empty unless the user has replaced the corpus.
    std::vector<LessonText> texts;
    std::vector<LessonRun> runs;
    std::vector<LessonStep> steps;
    Json content;
};

/// Returns a copy of the value with `replace` applied to every string in it, including the keys.
Json withStringsReplaced(const Json& value, const std::function<std::string(const std::string&)>& replace);

}  // namespace lexiscope
