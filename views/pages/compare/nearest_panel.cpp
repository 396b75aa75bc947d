#include "views/pages/compare/nearest_panel.h"

#include "views/pages/page.h"

namespace lexiscope {

NearestPanel::NearestPanel(Session& session) : session_(session) {
    columns_->wrapRows();
    query_->setMinimumWidth(320);
    collection_->setMinimumContentsLength(18);
    breaks_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    lines_->setAccessibleName("Sentences");
    lines_->setTabChangesFocus(true);
    lines_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    linesCard_->breadth = 1;
    linesCard_->setCaption("Type or paste a sentence on each line");
    linesCard_->addBelow(lines_, 1);
    QPushButton* open = makeFileButton("Open a file…", "link", "Open a text to search", setterOf("collection"));
    setLayout(makeColumn(
        {makeFlow({{query_, 1}, collection_, breaks_, limit_, open}), {sharedRow({linesCard_, card_}, {2, 5}), 1}},
        10));
    connect(query_, &QLineEdit::textEdited, this,
            [this](const QString& text) { setterOf("query")(text.toStdString()); });
    connect(lines_, &QPlainTextEdit::textChanged, this,
            [this] { setterOf("typed-sentences")(lines_->toPlainText().toStdString()); });
    connect(columns_, &BarColumns::picked, this, setterOf("query"));
}

void NearestPanel::ask(const Inquiry& inquiry) {
    const std::string query = inquiry.choice("query");
    if (query_->text() != qString(query)) query_->setText(qString(query));
    const std::string source = inquiry.choice("collection");
    const bool typed = source == "typed";
    const bool corpus = !typed && !source.empty();
    std::vector<Option> options = corpusOptions(session_, corpus ? source : "");
    options.insert(options.begin(), {{"", qString(everydaySentences().title)}, {"typed", "Type your own list"}});
    if (Path(source).is_absolute()) options.back().label = qString(Path(source).filename().string());
    showOptions(collection_, options, source);
    const size_t limit = inquiry.count("searched", 500, 1, 100'000);
    showNumbers(limit_, {500, 2000, 10'000}, limit, "First %1");
    limit_->setVisible(corpus);
    linesCard_->setVisible(typed);
    // A built-in or stored corpus knows where its sentences end.
    const bool file = Path(source).is_absolute();
    showOptions(breaks_, {{"", "Running text"}, {"lines", "One on each line"}}, inquiry.choice("breaks"));
    breaks_->setVisible(file);

    Json given = corpus ? Json{{"corpus", source}, {"limit", limit}} : Json::object();
    given["k"] = 10;
    given["lines"] = file && inquiry.choice("breaks") == "lines";
    if (typed) {
        const std::string lines =
            inquiry.choice("typed-sentences",
                           "The physician told him to rest for a week.\nThe doctor parked her car outside the bakery.\n"
                           "He said that I should stay for dinner.\nThe baby finally fell asleep.");
        if (lines_->toPlainText() != qString(lines)) {
            const QSignalBlocker quiet(lines_);
            lines_->setPlainText(qString(lines));
        }
        if (trimmed(lines).empty()) return card_->showMessage("Type some sentences to search.");
        for (const std::string_view line : split(lines, '\n')) {
            if (!trimmed(line).empty()) given["sentence"].push_back(line);
        }
    }
    card_->ask<NearestSentences>(
        inquiry.requestAbout(inquiry.runs, {query}, given),
        [this, builtin = source.empty()](const Answer<NearestSentences>& found) { present(found, builtin); });
}

void NearestPanel::present(const Answer<NearestSentences>& found, bool builtin) {
    std::vector<BarColumn> columns;
    for (const NearestSentences::Ranking& ranking : found->rankings) {
        BarColumn& column =
            columns.emplace_back(BarColumn{qString(ranking.name), qString(ranking.method), ranking.colour});
        for (const auto& [sentence, cosine] : ranking.hits) column.bars.push_back({sentence, cosine});
        column.problem = qString(ranking.problem);
        if (ranking.unknown > 0 && !ranking.hits.empty())
            column.footer =
                qString(fmt::format("Unknown: {} of {}", ranking.unknown, countOf(ranking.tokens, "query token")));
    }
    columns_->setColumns(std::move(columns));
    columns_->table = [found] { return found->table(); };
    card_->setCaption(
        qString(fmt::format("Cosines to the query among {}, which also give the IDF · compare the order, since each "
                            "method has its own scale",
                            countOf(found->searched, builtin ? "model-written sentence" : "sentence"))));
    card_->setExportNote(qString(fmt::format("The query is “{}”", found->query)));
    card_->setNote(qString(join(found->warnings, " ")), "warning");
}

}  // namespace lexiscope
