#include "core/text/builtin.h"

#include "core/base/strings.h"
#include "core/text/sequence_tasks.h"

namespace lexiscope {

const std::vector<Builtin>& builtinCorpora() {
    static const Json byLine{{"sentences", "line"}, {"documents", "line"}};
    constexpr const char* wordNet = "Definitions and examples from WordNet 3.0 (© 2006 Princeton University).";
    static const Json byChapter{{"sentences", "line"}, {"documents", "paragraph"}};
    constexpr const char* bible =
        "The King James Bible (1611, out of copyright): a verse is a sentence, and a chapter a document.";
    static const Json bySpaces{{"tokenizer", "whitespace"}, {"documents", "line"}};
    constexpr const char* repeats =
        "Generated lines of three phrases of random syllables, each said three times in random order.";
    const auto synthetic = [](const std::string& task, bool valid) {
        const std::string source = std::string(builtinPrefix) + task;
        return Builtin{.source = source + (valid ? "-valid" : ""),
                       .title = capitalised(task) + (valid ? ", validation part" : ""),
                       .credit = fmt::format(
                           "Generated lines of up to {} random letters, an equals sign, and the letters again{}.",
                           SequenceExample::longestTrained, task == "copy" ? "" : " backwards"),
                       .textDefaults = bySpaces,
                       .valid = valid ? "" : source + "-valid",
                       .make = [=] { return sequenceLines(task, valid ? 500 : 50000, valid ? 2 : 1); }};
    };
    static const std::vector<Builtin> corpora{
        {"builtin:dictionary", "Dictionary",
         "Definitions from GCIDE, the GNU Collaborative International Dictionary of English (GPL; based on Webster's "
         "of 1913, with the views of its time), and WordNet 3.0 (© 2006 Princeton University).",
         "dictionary.txt.zst", byLine},
        {"builtin:sentences", "Sentences", wordNet, "sentences.txt.zst", byLine, "builtin:sentences-valid"},
        {"builtin:sentences-valid", "Sentences, validation part", wordNet, "sentences-valid.txt.zst", byLine},
        {"builtin:sentences-test", "Sentences, test part", wordNet, "sentences-test.txt.zst", byLine},
        {"builtin:prose", "Prose", bible, "prose.txt.zst", byChapter, "builtin:prose-valid"},
        {"builtin:prose-valid", "Prose, validation part", bible, "prose-valid.txt.zst", byChapter},
        {"builtin:prose-test", "Prose, test part", bible, "prose-test.txt.zst", byChapter},
        {"builtin:weather", "Weather", "Twelve model-written sentences, few enough to count by hand.", "weather.txt",
         byLine},
        {"builtin:wordings", "Two wordings", "Model-written lines that give thanks in two ways, equally often.",
         "wordings.txt", byLine},
        synthetic("copy", false),
        synthetic("copy", true),
        synthetic("reverse", false),
        synthetic("reverse", true),
        {.source = "builtin:repeats",
         .title = "Repeats",
         .credit = repeats,
         .textDefaults = bySpaces,
         .valid = "builtin:repeats-valid",
         .make = [] { return repeatedLines(50000, 1); }},
        {.source = "builtin:repeats-valid",
         .title = "Repeats, validation part",
         .credit = repeats,
         .textDefaults = bySpaces,
         .make = [] { return repeatedLines(300, 2); }},
    };
    return corpora;
}

const std::vector<Builtin>& builtinTasks() {
    static const std::vector<Builtin> tasks = [] {
        std::vector<Builtin> all;
        const auto add = [&](const std::string& name, const std::string& title, const std::string& credit,
                             const Json& defaults) {
            const std::string source = std::string(builtinPrefix) + name;
            all.push_back({source, title, credit, name + ".txt.zst", defaults, source + "-valid"});
            all.push_back({source + "-valid", title + ", validation part", credit, name + "-valid.txt.zst", defaults});
            all.push_back({source + "-test", title + ", test part", credit, name + "-test.txt.zst", defaults});
        };
        const std::string wordNet = " From WordNet 3.0 (© 2006 Princeton University), as its lexicographers sorted it.";
        add("pos", "Part of speech", "The class of the word that an example sentence illustrates." + wordNet,
            {{"format", "conll"}});
        add("supersense", "Word sense",
            "The supersense of the noun or verb that an example sentence illustrates." + wordNet,
            {{"format", "conll"}});
        add("category", "Definition category",
            "The supersense of the noun or verb that a definition defines." + wordNet, {{"format", "tsv"}});
        add("de-en", "German to English",
            "Sentence pairs from the Ding dictionary (GPL; © Frank Richter, TU Chemnitz).",
            {{"format", "tsv"}, {"translations", true}});
        add("synonyms", "Synonyms", "Pairs of single words that share a meaning." + wordNet,
            {{"format", "tsv"}, {"translations", true}, {"paraphrases", true}});
        all.push_back({"builtin:synonyms-new", "Synonyms, new meanings", all.back().credit, "synonyms-new.txt.zst",
                       all.back().textDefaults});
        return all;
    }();
    return tasks;
}

const Builtin* findBuiltinCorpus(std::string_view source) {
    for (const std::vector<Builtin>* list : {&builtinCorpora(), &builtinTasks()}) {
        if (const auto found = std::ranges::find(*list, source, &Builtin::source); found != list->end()) return &*found;
    }
    return nullptr;
}

const Builtin& builtinAnalogies() {
    static const Builtin analogies{"builtin:analogies", "Built-in analogies",
                                   "Model-written questions; not a published benchmark.", "analogies.txt"};
    return analogies;
}

const Builtin& builtinMinimalPairs() {
    static const Builtin pairs{"builtin:grammar", "Built-in pairs", "Model-written pairs; not a published benchmark.",
                               "grammar.tsv"};
    return pairs;
}

Corpus readBuiltinCorpus(std::string_view source, const Progress& progress) {
    if (const Builtin* builtin = findBuiltinCorpus(source)) {
        Corpus corpus = builtin->make ? Corpus{.text = MappedString(builtin->make())}
                                      : readCorpus(builtin->path(), "utf-8", progress);
        corpus.name = builtin->title;
        corpus.source = builtin->source;
        corpus.textDefaults = builtin->textDefaults;
        return corpus;
    }
    std::vector<std::string> known;
    std::ranges::transform(builtinCorpora(), std::back_inserter(known), &Builtin::source);
    for (const Builtin& task : builtinTasks()) {
        if (!task.valid.empty()) known.push_back(task.source);
    }
    throw Error("There is no built-in corpus {}. Choose from {}.", inQuotes(source), join(known, ", "));
}

}  // namespace lexiscope
