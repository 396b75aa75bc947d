#include "tests/support/readers.h"

#include <fstream>

#include "core/api/contextual.h"
#include "core/api/translator.h"
#include "core/base/json_file.h"
#include "core/bundles/manifest.h"
#include "core/eval/masked_scores.h"
#include "core/eval/neighbours.h"
#include "core/formats/association_lists.h"
#include "core/formats/evaluation_sets.h"
#include "core/formats/fasttext_file.h"
#include "core/formats/jinja.h"
#include "core/formats/minimal_pairs.h"
#include "core/formats/nbest.h"
#include "core/formats/reading_times.h"
#include "core/formats/running_text.h"
#include "core/formats/task_file.h"
#include "core/formats/tokenizer_files.h"
#include "core/formats/treebank.h"
#include "core/formats/vector_file.h"
#include "core/lessons/lesson.h"
#include "core/models/catalogue.h"
#include "core/models/common/dense_vectors.h"
#include "core/models/imported/elmo.h"
#include "core/models/imported/transformers.h"
#include "core/models/ngram/arpa_model.h"
#include "core/queries/tasks/typed_labels.h"
#include "core/runs/models.h"
#include "core/runs/sweep.h"
#include "tests/support/tiny_checkpoint.h"
#include "tests/support/tiny_elmo.h"

namespace lexiscope::test {
namespace {

using namespace std::string_literals;

Path readersFolder() {
    static const QTemporaryDir folder;
    return folder.path().toStdString();
}

/// Without waiting for the disk, as the product's own writing would.
Path laidDown(const Path& name, std::string_view bytes) {
    Path path = readersFolder() / name;
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
}

std::string rawBytesOf(const Path& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

std::string variant(size_t number, const std::string& bytes) {
    return static_cast<char>(number) + bytes;
}

/// Asks whatever the model can answer.
void question(const Model& model) {
    constexpr const char* text = "the rain metal3 tool1";
    if (const auto* causal = dynamic_cast<const CausalLm*>(&model)) {
        const ScoredText scored(*causal, text, true);
        causal->next(scored.text);
    }
    if (const auto* masked = dynamic_cast<const MaskedLm*>(&model)) scoreMasked(*masked, text);
    if (const auto* states = dynamic_cast<const Contextual*>(&model))
        states->layers(states->read(text, {}, states->limit()));
    if (const auto* labeller = dynamic_cast<const Labeller*>(&model)) TypedLabels(*labeller, {text}).json();
    if (const auto* translator = dynamic_cast<const Translator*>(&model)) translator->translate(Words{"q1 q2"}, 0, {});
    if (const auto* vectors = dynamic_cast<const WordVectors*>(&model); vectors != nullptr && vectors->size() > 0)
        search(*vectors, {{{0, 1}}, {}});
}

void questionImported(const neural::ImportedCheckpoint& imported) {
    const Family& family = familyNamed(imported.family);
    question(*family.load(imported.weights, Settings(family.declaration, imported.settings)));
}

/// Weights as a bundle may bring them, for each kind of run in the fixtures.
Reader weightsReader() {
    std::vector<std::pair<Path, Run>> runs;
    Strings samples;
    for (const char* name : {"workspace-1", "workspace-1-ngrams", "workspace-2", "workspace-3", "workspace-3-models"}) {
        copy(Path(SOURCE_FOLDER) / "tests/fixtures" / name, readersFolder() / name,
             std::filesystem::copy_options::recursive);
        Workspace workspace(readersFolder() / name);
        for (const Run& run : listRuns(workspace)) {
            if (run.weights.empty() ||
                std::ranges::any_of(runs, [&](const auto& each) { return each.second.model == run.model; }))
                continue;
            samples.push_back(variant(runs.size(), rawBytesOf(workspace.file(run.weights))));
            runs.emplace_back(workspace.folder(), run);
        }
    }
    return {"weights", samples, [runs](uint8_t which, std::string_view bytes) {
                const auto& [folder, run] = runs[which % runs.size()];
                const Path file = laidDown(folder / "files" / (contentHash(bytes) + ".safetensors.copy"), bytes);
                const auto tidy = qScopeGuard([&] { std::filesystem::remove(file); });
                question(*loadModel(file, run));
            }};
}

/// One file of a small published model at a time.
Reader checkpointReader() {
    std::vector<std::pair<Path, std::string>> files;
    const auto add = [&](const Path& folder) {
        std::vector<Path> paths(std::filesystem::directory_iterator(folder), {});
        std::ranges::sort(paths);
        for (const Path& path : paths) {
            if (path.extension() != ".hdf5")
                files.emplace_back(path, rawBytesOf(path));  // the HDF5 library reads those
        }
    };
    for (const char* architecture : {"gpt2", "bert", "distilbert", "roberta"})
        add(TinyCheckpoint(architecture).write(readersFolder() / architecture));
    const Json unigram = Json::parse(rawBytesOf(Path(SOURCE_FOLDER) / "tests/fixtures/tokenizers/unigram.json"));
    TinyCheckpoint scored("roberta");
    Json whole = unigram["tokenizer.json"];
    Json& tokens = whole["model"]["vocab"];
    tokens.erase(tokens.begin() + 19, tokens.end());
    whole["added_tokens"].back()["id"] = 19;
    scored.tokenizerFiles = {{"tokenizer.json", toText(whole)},
                             {"tokenizer_config.json", R"({"tokenizer_class": "XLMRobertaTokenizer"})"}};
    add(scored.write(readersFolder() / "unigram"));
    add(TinyElmo().write(readersFolder() / "elmo"));
    Strings samples(files.size());
    for (size_t i = 0; i < files.size(); ++i) samples[i] = variant(i, files[i].second);
    return {"checkpoint", samples, [files](uint8_t which, std::string_view bytes) {
                const auto& own = files[which % files.size()];
                const Path folder = laidDown(own.first, bytes).parent_path();
                const auto mend = qScopeGuard([&] { laidDown(own.first, own.second); });
                questionImported(folder.filename() == "elmo" ? neural::importElmo(folder)
                                                             : neural::importCheckpoint(folder, std::nullopt));
            }};
}

Reader taskReader() {
    const Strings samples{
        "text,label\n\"a, \"\"b\"\"\",x\nc d,y\n",
        "sentence1\tsentence2\tscore\na b\tc\t1.5\nd\te f\t2\n",
        "# sent_id = 1\n1\tA\ta\tDET\t_\t_\t2\tdet\t_\t_\n2\tcat\tcat\tNOUN\t_\t_\t0\troot\t_\t_\n\n",
        "-DOCSTART- O\n\nParis B-LOC\nis O\n\nNew B-LOC\nYork I-LOC\n",
        R"({"tokens": ["a", "b"], "tags": ["O", "B-X"]})",
        R"({"question": "q", "context": "a b", "answers": {"text": ["b"], "answer_start": [2]}})",
        R"({"data": [{"paragraphs": [{"context": "a b", "qas": [{"question": "q", "answers": [{"text": "b", "answer_start": 2}]}]}]}]})",
        R"(<copa-corpus><item asks-for="cause" most-plausible-alternative="1"><p>a</p><a1>b</a1><a2>c</a2></item></copa-corpus>)",
        R"(<c><s><wf pos="NN" lemma="cat" lexsn="1:05:00::">cat</wf><punc>.</punc></s></c>)",
        "NUM:dist How far ?\nHUM:ind Who is it ?\n",
        "Sentence #,Word,Tag\nS 1,New,B-LOC\n,York,I-LOC\nS 2,is,O\n",
        "tokens,tags\n\"['a', 'b']\",\"['O', 'B-X']\"\n",
        R"([{"text": "a b", "label": 1}, {"text": "c", "label": -1.0}])",
        "__label__a b c\nd e __label__f\n"};
    Reader reader{"task", {}, [](uint8_t which, std::string_view bytes) {
                      const Strings formats = taskFileDeclaration().front().choices;
                      const Json given{{"format", formats[which % formats.size()]}};
                      const Corpus corpus = readCorpus(laidDown("task", bytes));
                      const TaskFile file =
                          which >= 200 ? TaskFile::unlabelled(corpus, given) : TaskFile(corpus, given, which >= 150);
                      file.preview(3).toLatex();
                      file.task();
                  }};
    for (const std::string& sample : samples) reader.samples.push_back(variant(0, sample));
    return reader;
}

void readVectors(uint8_t limit, std::string_view bytes) {
    const Path file = laidDown("vectors", bytes);
    if (looksLikeFastText(file)) return void(readFastText(file, limit));
    VectorFile read = readVectorFile(file, {limit, "utf-8", laidDown("labels", "a\nb\n")});
    question(DenseVectors(DenseVectors::store({read.words, {}}, read.values, read.dimension), std::nullopt));
}

std::string smallFastText() {
    const std::array<int32_t, 30> header{793712314, 12,  1, 5, 5, 1, 5, 1, 2, 2,  1, 3,
                                         4,         100, 0, 0, 1, 1, 0, 1, 0, -1, -1};
    return std::string(reinterpret_cast<const char*>(header.data()), 23 * sizeof(int32_t)) + "a\0\1\0\0\0\0\0\0\0\0"s +
           "\0\2\0\0\0\0\0\0\0\1\0\0\0\0\0\0\0AAAABBBB"s;
}

void readTyped(uint8_t /*variant*/, std::string_view bytes) {
    const std::string text = qString(bytes).toStdString();
    Vocabulary words;
    for (const char* word : {"king", "man", "e-mail", "ice cream", "c++"}) words.words.add(word);
    const DenseVectors vectors(DenseVectors::store(words, {1, 2, 3, 4, 5}, 1), std::nullopt);
    const std::vector<std::function<void()>> parsers{
        [&] { search(vectors, parseWordQuery(vectors, text)); },
        [&] { listedWords(withWordReplaced(text, "man", asQueryWord(text))); }, [&] { typedCandidates({text}); },
        [&] { expandSweep({.model = "ngram", .varied = {text}}); }};
    for (const auto& parse : parsers) Reader{.use = [&](uint8_t, std::string_view) { parse(); }}.refusalOf(" ");
}

std::string smallManifest() {
    Workspace workspace(readersFolder() / "workspace-1");
    Manifest manifest{.author = "A", .corpora = listCorpora(workspace), .views = listViews(workspace)};
    const Run run = findRun(workspace, "finished");
    manifest.runs.push_back({run, {}, {{"train/loss", {{{1, 1, 1}, 2}}}}, loadResults(workspace, run.id)});
    for (const StoredCorpus& corpus : manifest.corpora) manifest.files[Manifest::fileOf(corpus)] = corpus.bytes;
    return toText(manifest.json());
}

}  // namespace

std::string Reader::refusalOf(std::string_view bytes) const {
    try {
        if (!bytes.empty()) use(bytes.front(), bytes.substr(1));
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

const std::vector<Reader>& allReaders() {
    static const std::vector<Reader> readers{
        weightsReader(),
        checkpointReader(),
        taskReader(),
        {"vectors",
         {"\0002 2\na 1 2\nb 3,5 -4e1\n"s, "\0a b 1 2\nc 3 4\nd 5 6\n"s, "\0001\t2\n3\t4\n"s,
          "\0002 1\na \1\2\3\4\nb \4\3\2\1\n"s, variant(0, smallFastText())},
         readVectors},
        {"arpa",
         {"\0\\data\\\nngram 1=4\nngram 2=2\n\n\\1-grams:\n-1 <s> -0.5\n-1 </s>\n-1 <unk>\n-0.5 the -0.1\n\n"
          "\\2-grams:\n-0.2 <s> the\n-0.3 the </s>\n\n\\end\\\n"s},
         [](uint8_t, std::string_view bytes) {
             Warnings warnings;
             const ngram::ArpaModel model(ngram::ArpaModel::store(readArpa(laidDown("arpa", bytes)), warnings));
             question(model);
             model.toArpa();
         }},
        {"sets",
         {"\0: capitals\na b c d\n\"e\",f,g,h\n"s, "\1Word 1;Word 2;score;sd\na;b;1,5;2\nc;d;2;1\n"s,
          "\2id\tscore\ttext\nu1\t-1\ta b\nu1\t-2\ta\n"s, "\3a b (x-u1)\n"s,
          "\4u1 {\"decoder\": \"tensor(-1.5)\", \"ctc\": -2}\n"s},
         [](uint8_t which, std::string_view bytes) {
             const Path file = laidDown("set", bytes);
             if (which % 5 < 2) holdsRatings(file) ? void(readSimilarities(file)) : void(readAnalogies(file));
             if (which % 5 == 2) readNbest(file);
             if (which % 5 == 3) readNbest(laidDown("lists", "u1\t-1\ta\n"), file);
             if (which % 5 < 4) return;
             createFolder(readersFolder() / "espnet/1best_recog");
             laidDown("espnet/1best_recog/scores", bytes);
             readNbest(laidDown("espnet/1best_recog/text", "u1 a b\n").parent_path().parent_path());
         }},
        {"corpus",
         {"\0<doc id=1>\nIt's a <unk>, e\u0301 co\u00ADop.\nWrapped\nline. 研究生命\n\n = Title = \n</doc>\n"s,
          "\2\xFF\xFE"
          "a\0 \0b\0"s,
          "\0<!DOCTYPE html><html><body><p>Mr. A<br/>b &amp; c</p><script>x</script></body></html>\n"s,
          "\0id,text\n1,\"a _b_ ex-\nample\"\n2,c <i>d</i>\n"s,
          "\0"s + "1\n00:00:01,000 --> 00:00:02,000\n<i>a</i> b\n\n",
          "\0*** START OF THE PROJECT GUTENBERG EBOOK A ***\na\n*** END OF THE PROJECT GUTENBERG EBOOK A ***\n"s},
         [](uint8_t which, std::string_view bytes) {
             constexpr std::array names{"words", "whitespace", "chars", "bpe", "wordpiece"};
             tokenize(runningText(readCorpus(laidDown("corpus", bytes), which < 200 ? "utf-8" : "latin1")).text,
                      TextSettings::from({{"tokenizer", names.at(which % names.size())}}), Spans::Keep);
         }},
        {"tests",
         {"\0bad,good,phenomenon\n\"*a, b\",b a,c\n"s,
          "\0{\"sentence_good\": \"a\", \"sentence_bad\": \"b\", \"UID\": \"c\"}\n"s,
          "\1word\tzone\titem\trt\na\t2\t1\t300\nb\t1\t1\tNA\n"s, "\2x: a, b\ny: c\np: d e\nq: f\n"s,
          "\2{\"targ1\": [\"a\"], \"targ2\": {\"examples\": [\"b\"]}, \"attr1\": [\"c\"], \"attr2\": [\"d\"]}"s,
          "\3"s + "1\ta\t_\t_\t_\t_\t2\tdet\t_\t_\n2\tb\t_\t_\t_\t_\t0\troot\t_\t_\n"},
         [](uint8_t which, std::string_view bytes) {
             const Corpus file = readCorpus(laidDown("test", bytes));
             Warnings warnings;
             if (which % 4 == 0) readMinimalPairs(file, warnings);
             if (which % 4 == 1) readReadingTimes(file);
             if (which % 4 == 2) readAssociationLists(file);
             if (which % 4 == 3) readTreebank(file);
         }},
        {"template",
         {"\0{% for m in messages[1:] if m %}\n{{- m.strip() + '\\n' | trim }}{% else %}{# a #}{% endfor %}"s,
          "\0{% set a = namespace(b=[1]) %}{% if a.b is defined %}{{ {'c': 7 % 2} | tojson }}{% endif %}"s},
         [](uint8_t, std::string_view bytes) {
             renderChatTemplate(bytes, {{"messages", {"a", " é"}}});
         }},
        {"typed",
         {"\0king - 0.5*man + \"c++\" = e-mail"s, "\0man : king :: ice cream : ?"s, "\0a b (-1,5)"s, "\0order=2,3"s},
         readTyped},
        {"lesson",
         {variant(0, rawBytesOf(dataFolder() / "lessons/13-generation.json")),
          variant(0, rawBytesOf(dataFolder() / "lessons/08-senses.json")),
          variant(1, R"({"version": 1, "page": "words", "runs": ["a"], "text": "b", "choices": {"c": 1}})")},
         [](uint8_t which, std::string_view bytes) {
             which % 2 == 0 ? void(Lesson::read(laidDown("lesson", bytes)))
                            : void(ViewState::read(laidDown("view", bytes)));
         }},
        {"manifest", {variant(0, smallManifest())}, [](uint8_t, std::string_view bytes) {
             Manifest::from(parseJson(bytes)).json();
         }}};
    return readers;
}

}  // namespace lexiscope::test
