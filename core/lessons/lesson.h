// A lesson file, read and checked. docs/teaching.md describes its keys.
#pragma once

#include <map>
#include <optional>

#include "core/store/views.h"

namespace lexiscope {

// In a lesson's sources, views and options, these stand for one of its own texts and runs.
constexpr std::string_view lessonTextPrefix = "text:";
constexpr std::string_view lessonRunPrefix = "run:";

/// A corpus that a lesson makes: from lines of its own, or from a slice of another.
struct LessonText {
    enum class Change { None, Unlabelled, Unspaced, Misplaced };

    std::string name;
    std::string title;
    std::string from;
    std::vector<std::string> lines;
    size_t words = 0;  ///< 0 takes all.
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
    double seconds = 0;  ///< What each seed took where the lesson was written.
};

/// That some figures, taken in order, rise, fall or are equal.
struct Claim {
    enum class Expect { Rising, Falling, Equal };
    struct Contender {
        std::string label;
        std::string run;  ///< Empty for a measure that needs none.
        std::string measure;
        Json options;
    };

    std::string says;
    std::string figure;
    bool percent = false;
    Expect expect = Expect::Rising;
    std::vector<Contender> contenders;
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
    std::vector<int> shares;  ///< Of the height, for each row of cards. Those without one get 1.

    /// The names of those that it shows, and then of those that it measures.
    std::vector<std::string> runs() const;
};

struct Lesson {
    /// Throws, naming the place and the cause, if anything in it is unknown or does not fit the rest.
    static Lesson from(const Json& content);
    static Lesson read(const Path& file);
    /// The content of one that has no steps yet.
    static Json blank(const std::string& title);

    /// The same lesson with another source wherever it reads its corpus. `name` is that of the new corpus.
    Lesson on(const std::string& source, const std::string& corpusName) const;
    /// Null if it has none of that name.
    const LessonRun* run(const std::string& runName) const;
    const LessonText* text(const std::string& source) const;

    std::string name;       ///< What `lesson run` takes.
    std::string reference;  ///< What finds exactly this one again: a name, an id or a path.
    size_t number = 0;      ///< Its place among the built-in lessons, from 1; 0 for any other.
    std::string title;
    std::string summary;
    std::vector<std::string> papers;
    std::string corpus;         ///< The source that users may replace with their own.
    std::string ownCorpusName;  ///< Empty until they have.
    std::vector<LessonText> texts;
    std::vector<LessonRun> runs;
    std::vector<LessonStep> steps;
    Json content;
};

/// The value with `replace` applied to every string in it, keys too.
Json withStringsReplaced(const Json& value, const std::function<std::string(const std::string&)>& replace);

}  // namespace lexiscope
