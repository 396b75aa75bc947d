#pragma once

#include <QShowEvent>

#include "views/pages/inquiry.h"
#include "views/pages/session.h"
#include "views/widgets/chips.h"

namespace lexiscope {

/// A page asks one question. All that it shows follows from its ViewState and the workspace: controls edit the state,
/// and refresh() brings the screen into line with it.
class Page : public QWidget {
    Q_OBJECT

public:
    const std::string& name() const { return view_.page; }
    const QString& title() const { return title_; }
    const QString& question() const { return question_; }

    const ViewState& state() const { return view_; }
    /// The state, with the runs that are in fact shown.
    ViewState view() const;
    void open(ViewState view);
    /// While its cards are shown elsewhere, it keeps them up to date although it is hidden itself.
    void setStaged(bool staged) { staged_ = staged; }

    /// The runs to list in the side bar, and those of them that the page shows.
    std::vector<Run> fittingRuns() const;
    virtual std::vector<Run> shownRuns() const;
    /// The user picked a run in the side bar. Unless a page knows better, that opens it.
    virtual void pickRun(const std::string& id);

    /// What to say above the page about shown runs that did not finish, unless its cards say so themselves.
    virtual std::string caveat() const;

    /// The shell commands that give what the page shows: by default, those of its visible cards.
    virtual std::vector<std::string> commands() const;

Q_SIGNALS:
    void viewChanged();

protected:
    Page(Session& session, std::string name, QString title, QString question);

    virtual bool fits(const Run& /*run*/) const { return true; }
    virtual void refresh() = 0;
    void showEvent(QShowEvent* event) override;

    /// The same runs, of which no two have one colour.
    std::vector<Run> withDistinctColours(std::vector<Run> runs) const;

    Session& session() const { return session_; }
    Inquiry inquiry() const { return {session_.cache(), shownRuns(), view_.text, view_.choices}; }
    void edit(const std::function<void(ViewState&)>& change);
    /// Adds the run to those shown, or takes it away unless it is the last.
    void toggleRun(const std::string& id);
    /// The chosen runs, or else the newest that fits, a finished one if there is any.
    std::vector<Run> chosenOrNewest() const;
    void choose(const std::string& key, const Json& value);

    /// Merges changes into the choices; a null takes one away.
    void patch(const Json& changes);
    template <typename T>
    T choice(const std::string& key, T otherwise) const {
        return valueOr(view_.choices, key, std::move(otherwise));
    }

    // Controls that edit the state and follow it.
    Chips* chipsFor(const std::string& key, const QString& label, std::vector<Option> options);
    QLineEdit* fieldFor(const std::string& key, const QString& label, const QString& placeholder,
                        const char* role = "");
    /// The text takes effect once typing has paused for this many milliseconds.
    QLineEdit* fieldForText(const QString& label, const QString& placeholder, const char* role, int pause = 120);

private:
    void sync();

    Session& session_;
    ViewState view_;
    QString title_;
    QString question_;
    std::vector<std::pair<std::string, Chips*>> chips_;
    std::vector<std::pair<std::string, QLineEdit*>> fields_;
    QLineEdit* textField_ = nullptr;
    QTimer typingPause_;
    bool staged_ = false;
};

/// The page that questions a run's model.
std::string homePageOf(const Run& run);
/// Where to look at a run first: that page once it has finished, and Train until then.
ViewState viewOfRun(const Run& run);

/// The built-in corpora, then the workspace's own, by their sources. `current` is among them whatever it is.
std::vector<Option> corpusOptions(const Session& session, const std::string& current);

/// The same for labelled data and translations.
std::vector<Option> taskOptions(const Session& session, const std::string& current);
/// Those that label words, without the held-out parts of the built-in ones.
std::vector<Option> wordTaskOptions(const Session& session);
/// How a built-in or stored source is read; for a task, that has its "format".
Json defaultsOfSource(const Session& session, const std::string& source);
/// The source under which corpusOptions lists a stored corpus.
std::string listedSource(const Session& session, const std::string& corpusId);

}  // namespace lexiscope
