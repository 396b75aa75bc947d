#include "views/pages/data/data_page.h"

#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QFileDialog>
#include <QInputDialog>
#include <QMenu>
#include <QMimeData>
#include <QShortcut>

#include "core/formats/running_text.h"
#include "core/formats/task_file.h"
#include "core/queries/language/whiteboard.h"
#include "core/runs/command_line.h"
#include "core/runs/sources.h"
#include "core/text/builtin.h"
#include "views/pages/data/download_dialog.h"
#include "views/pages/offers.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

using SharedCorpus = std::shared_ptr<const IndexedCorpus>;

CurveData zipfCurve(const Vocabulary& types) {
    CurveData curve{.xTitle = "rank", .yTitle = "count", .logX = true, .logY = true};
    if (types.size() == 0) return curve;
    const auto at = [&](size_t rank) {
        return QPointF(static_cast<double>(rank), static_cast<double>(types.counts[rank - 1]));
    };
    QList<QPointF> counts;
    for (size_t rank = 1; rank < types.size(); rank += 1 + rank / 200) counts << at(rank);
    counts << at(types.size());
    const double top = at(1).y();
    const double last = std::min(top, at(types.size()).x());
    curve.series = {{{}, theme().faint, {at(1), {last, top / last}}, CurveData::Style::Reference},
                    {{}, theme().accent, counts}};
    // Skip the last ranks, where a label has no room beside the curve.
    for (size_t rank = 1; rank == 1 || 4 * rank <= types.size(); rank *= 10)
        curve.notes.push_back({at(rank), visibleToken(types.words[rank - 1])});
    return curve;
}

/// Returns the view that scores runs on a set that was downloaded or opened.
ViewState scoresView(Download::Kind kind, const std::string& set) {
    if (kind == Download::Kind::MinimalPairs) return {"compare", {}, {}, {{"tab", "grammar"}, {"minimal-pairs", set}}};
    return {"words", {}, {}, {{"tab", "scores"}, {"set", set}}};
}

std::string creditFor(const Corpus& corpus) {
    const Builtin* builtin = findBuiltinCorpus(corpus.source);
    return builtin != nullptr
               ? builtin->credit
               : fmt::format("{} of text, copied from {}", formatBytes(corpus.text.size()), corpus.source);
}

}  // namespace

DataPage::DataPage(Session& session) : Page(session, "data", "Data", "What does a model see when it reads this text?") {
    connect(examples_, &ExamplesPanel::chosen, this, [this](const Json& changes) { patch({{"columns", changes}}); });
    setAcceptDrops(true);
    std::vector<Option> encodings;
    for (const char* name : {"utf-8", "windows-1252", "windows-1251", "windows-1250", "latin1", "utf-16le", "gb18030",
                             "big5", "shift_jis", "euc-kr"}) {
        encodings.push_back({name, QString("Files are ") + name});
    }
    showOptions(encoding_, encodings, "utf-8");
    encoding_->setToolTip("The encoding of the files you add, unless they have a byte-order mark");
    encoding_->setSizeAdjustPolicy(QComboBox::AdjustToContents);

    QPushButton* addButton = makeButton("Add text…");
    addButton->setToolTip("You can also drop files on this page, or paste text");
    auto* menu = new QMenu(this);
    menu->addAction("Files (text, tables, .gz or .zip)…", this,
                    [this] { addPaths(QFileDialog::getOpenFileNames(this, "Add text files")); });
    menu->addAction("A folder…", this,
                    [this] { addPaths({QFileDialog::getExistingDirectory(this, "Add a folder of text files")}); });
    menu->addAction("Type or paste…", this, [this] { choose("tab", "ngrams"); });
    menu->addAction("Labelled examples or translations…", this, [this] {
        addPaths(QFileDialog::getOpenFileNames(this, "Add CoNLL, CoNLL-U, SemCor XML, CSV, TSV, Excel or JSON"), true);
    });
    menu->addAction("A folder of labelled examples…", this, [this] {
        addPaths(
            {QFileDialog::getExistingDirectory(this, "Add a folder of labelled files, or of a folder for each class")},
            true);
    });
    addButton->setMenu(menu);
    new QShortcut(QKeySequence::Paste, this, [this] { takeText(QApplication::clipboard()->text()); });
    connect(whiteboard_, &Panel::chosen, this, &DataPage::patch);

    QPushButton* train = makeButton("Train on this", "link", [this] {
        Q_EMIT this->session().navigate(
            {"train", {}, {}, {{"corpus", source()}, {"settings", {{"tokenizer", tokenizer_->current()}}}}});
    });
    corpus_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    countsCard_->addBelow(wrapLayout(makeFlow({tokenizer_, nullptr, train})));
    tokensCard_->setCaption("The start of the text, a sentence at a time");
    zipfCard_->setCaption("Count against rank, both logarithmic · dotted: count falling as 1 / rank");
    QLineEdit* search = fieldForText("Search the corpus", "Search for a word or phrase", "");
    search->installEventFilter(this);
    usesCard_->addAbove(search);

    auto* grid = new QGridLayout;
    grid->setSpacing(14);
    grid->addWidget(countsCard_, 0, 0, 1, 2);
    grid->addWidget(zipfCard_, 1, 0, 2, 1);
    grid->addWidget(tokensCard_, 1, 1);
    grid->addWidget(usesCard_, 2, 1);
    grid->setRowStretch(1, 4);
    grid->setRowStretch(2, 5);
    grid->setColumnStretch(0, 4);
    grid->setColumnStretch(1, 5);
    corpusCards_ = wrapLayout(grid);
    QPushButton* download = makeButton("Download…", "", [this] { askForDownload(); });
    stored_ = wrapLayout(makeColumn({makeFlow({corpus_, edit_, remove_, nullptr, encoding_, addButton, download}),
                                     action_,
                                     {corpusCards_, 1},
                                     {examples_, 1}},
                                    10));
    setLayout(makeColumn({tab_, {stored_, 1}, {whiteboard_, 1}}, 10));
}

std::string DataPage::source() const {
    return choice("corpus", builtinCorpora().front().source);
}

void DataPage::refresh() {
    const bool onBoard = tab_->current() != "corpus";
    stored_->setVisible(!onBoard);
    whiteboard_->setVisible(onBoard);
    if (onBoard) return whiteboard_->ask(inquiry());
    edit_->setVisible(std::ranges::any_of(session().corpora(), [this](const StoredCorpus& corpus) {
        return storedSource(corpus.id) == source() && corpus.isTyped() && corpus.bytes <= Whiteboard::mostBytes;
    }));
    std::vector<Option> options = corpusOptions(session(), showsTask() ? "" : source());
    std::ranges::move(taskOptions(session(), showsTask() ? source() : ""), std::back_inserter(options));
    showOptions(corpus_, options, source());
    remove_->setVisible(source().starts_with(storedPrefix));
    corpusCards_->setVisible(!showsTask());
    examples_->setVisible(showsTask());
    showsTask() ? examples_->ask(source(), choice("columns", Json::object())) : showCorpus();
}

void DataPage::showCorpus() {
    // Until the user picks a tokeniser, use the corpus's default one.
    tokenizer_->setCurrent(choice("tokenizer", defaultsOfSource(session(), source()).value("tokenizer", "")));
    const Json settings{{"tokenizer", tokenizer_->current()}};
    const Json inputs{source(), settings};
    const auto load = [cache = session().cache(), from = source(), settings](const Progress& progress) {
        return cache->corpus(from, settings, progress);
    };

    countsCard_->load(inputs, load, [this](const SharedCorpus& corpus) {
        counts_->setRow(corpus->counts());
        countsCard_->setCaption(qString(creditFor(corpus->corpus)));
        countsCard_->setNote(qString(join(corpus->warnings(), " ")), "warning");
    });
    tokensCard_->load(inputs, load, [this](const SharedCorpus& corpus) {
        std::vector<TokenRow> rows;
        for (const std::vector<std::string>& sentence : corpus->preview(400)) {
            TokenRow& row = rows.emplace_back();
            for (const std::string& token : sentence) row.tiles.push_back({token});
        }
        tokens_->setRows(std::move(rows));
    });
    zipfCard_->load({inputs, theme().dark}, load, [this](const SharedCorpus& corpus) {
        zipf_->setData(zipfCurve(corpus->text.types));
        zipf_->table = [corpus] { return corpus->frequencies(SIZE_MAX); };
    });
    usesCard_->load(
        {inputs, state().text},
        [load, typed = state().text](const Progress& progress) {
            const SharedCorpus corpus = load(progress);
            const Vocabulary& types = corpus->text.types;
            const std::string phrase(typed.empty() && types.size() > 0 ? types.words[exampleWord(types)] : typed);
            return std::pair(phrase, findUses(*corpus, phrase, 200));
        },
        [this](const std::pair<std::string, Concordance>& found) {
            const auto& [phrase, uses] = found;
            usesCard_->setCaption(qString(uses.total == 0 ? inQuotes(phrase) + " does not occur"
                                                          : fmt::format("{} of {}, sampled evenly",
                                                                        countOf(uses.total, "use"), inQuotes(phrase))));
            uses_->setUses(uses, 0);
        });
}

void DataPage::pickRun(const std::string& id) {
    const Run& run = *session().run(id);
    patch({{"columns", nullptr}});
    patch({{"tab", nullptr},
           {"corpus", listedSource(session(), run.corpora.at("train"))},
           {"tokenizer", run.settings.value("tokenizer", "")},
           {"columns", declaredAmong(taskFileDeclaration(), run.settings)}});
}

void DataPage::add(std::function<std::vector<Corpus>(const Progress&)> read,
                   std::function<void(const std::string&)> readColumn) {
    struct Added {
        std::string source;
        Warnings warnings;
        QStringList columns;  ///< Set if the text column was ambiguous: the columns to choose from.
    };
    action_->start(
        [read = std::move(read)](Workspace& workspace, const Progress& progress) {
            Added added;
            try {
                for (const Corpus& corpus : read(progress)) {
                    added.source = storedSource(storeCorpus(workspace, corpus).id);
                    added.warnings.insert(added.warnings.end(), corpus.warnings.begin(), corpus.warnings.end());
                }
            } catch (const UnclearColumn& unclear) {
                std::ranges::transform(unclear.columns, std::back_inserter(added.columns), qString);
            }
            return added;
        },
        [this, readColumn = std::move(readColumn)](const Added& added) {
            if (added.columns.isEmpty()) {
                patch({{"tab", nullptr}, {"corpus", added.source}, {"columns", nullptr}});
                return action_->warn(added.warnings);
            }
            bool accepted = false;
            const QString column = QInputDialog::getItem(this, "Add text", "Which column has the text?", added.columns,
                                                         0, false, &accepted);
            if (accepted) readColumn(column.toStdString());
        });
}

void DataPage::addPaths(const QStringList& paths, bool labelled, const std::string& textColumn) {
    if (paths.isEmpty() || paths.front().isEmpty()) return;
    const SourceReading reading(encoding_->currentData().toString().toStdString(), {{"text-column", textColumn}});
    add(
        [paths, labelled, reading, folder = session().folder()](const Progress& progress) {
            std::vector<Corpus> corpora;
            for (const QString& path : paths) {
                Corpus& corpus = corpora.emplace_back(
                    labelled ? readTaskSource(folder, path.toStdString(), reading.encoding, progress)
                             : readSource(folder, path.toStdString(), reading, progress));
                if (labelled) corpus.textDefaults["format"] = TaskFile(corpus, Json::object()).sheet().format;
            }
            return corpora;
        },
        [this, paths](const std::string& column) { addPaths(paths, false, column); });
}

void DataPage::takeText(const QString& text) {
    if (text.trimmed().isEmpty()) return;
    const std::string lines = withUnixLineEnds(text.toStdString());
    if (lines.size() <= Whiteboard::mostBytes)
        return patch({{"tab", tab_->current() == "pairs" ? "pairs" : "ngrams"},
                      {"lines", lines},
                      {"name", nullptr},
                      {"editing", nullptr},
                      {"sentence", nullptr},
                      {"rows", nullptr}});
    add([lines, title = text.left(200).simplified().left(24) + "…"](const Progress&) {
        return std::vector{pastedCorpus(title.toStdString(), lines)};
    });
}

void DataPage::editCorpus() {
    action_->start(
        [id = source().substr(storedPrefix.size())](Workspace& workspace, const Progress&) {
            const Corpus corpus = loadCorpus(workspace, findCorpus(workspace, id));
            return Json{{"tab", "ngrams"}, {"lines", corpus.asWritten()}, {"name", corpus.name}, {"editing", id}};
        },
        [this](const Json& choices) { patch(choices); });
}

bool DataPage::eventFilter(QObject* /*watched*/, QEvent* event) {
    // Several lines are a text to look at, not a phrase to search for.
    if (event->type() != QEvent::KeyPress || !static_cast<QKeyEvent*>(event)->matches(QKeySequence::Paste))
        return false;
    const QString pasted = QApplication::clipboard()->text();
    const bool isText = pasted.trimmed().contains('\n') || pasted.count(' ') > 8;
    if (isText) takeText(pasted);
    return isText;
}

void DataPage::askForDownload() {
    DownloadDialog dialog(this);
    const int answer = dialog.exec();
    const Download& download = dialog.chosen();
    if (answer == DownloadDialog::openInstead) {
        if (download.kind == Download::Kind::Corpus)
            return addPaths(QFileDialog::getOpenFileNames(this, "Add its files"),
                            download.textDefaults.contains("format"));
        if (download.kind == Download::Kind::Vectors) return importModel(session(), *action_);
        const QString path = QFileDialog::getOpenFileName(this, qString("Open " + download.title));
        if (!path.isEmpty()) Q_EMIT session().navigate(scoresView(download.kind, path.toStdString()));
    }
    if (answer != QDialog::Accepted) return;
    action_->start([&download](Workspace& workspace,
                               const Progress& progress) { return installDownload(workspace, download, progress); },
                   [this, kind = download.kind](const std::vector<std::string>& added) {
                       if (kind == Download::Kind::Corpus)
                           return patch({{"corpus", added.front()}, {"columns", nullptr}, {"tokenizer", nullptr}});
                       Q_EMIT session().navigate(kind == Download::Kind::Vectors ? ViewState{"words", added}
                                                                                 : scoresView(kind, added.front()));
                   });
}

void DataPage::removeCorpus() {
    if (!confirm(this, "Remove " + corpus_->currentText() + " from the workspace?",
                 "A file that it was copied from is not touched.", "Remove"))
        return;
    action_->start(
        [reference = source().substr(storedPrefix.size())](Workspace& workspace, const Progress&) {
            deleteCorpus(workspace, findCorpus(workspace, reference));
            return true;
        },
        [this](bool) { edit([](ViewState& view) { view.choices.erase("corpus"); }); });
}

void DataPage::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->hasUrls() || event->mimeData()->hasText()) event->acceptProposedAction();
}

void DataPage::dropEvent(QDropEvent* event) {
    QStringList paths;
    for (const QUrl& url : event->mimeData()->urls()) {
        if (url.isLocalFile()) paths << url.toLocalFile();
    }
    if (!paths.isEmpty()) return addPaths(paths);
    takeText(event->mimeData()->text());
}

std::vector<std::string> DataPage::commands() const {
    if (tab_->current() != "corpus") return Page::commands();
    if (showsTask()) return {commandLine(session().folder(), "task", {source()}, choice("columns", Json::object()))};
    Json options{{"tokenizer", tokenizer_->current()}, {"top", 20}, {"preview", 50}};
    if (!state().text.empty()) options["search"] = state().text;
    return {commandLine(session().folder(), "corpus", {source()}, options)};
}

}  // namespace lexiscope
