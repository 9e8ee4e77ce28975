"""The usual names of labels, identifiers, row counters, dates and remarks, in the commonest languages.

Each pattern matches the whole of what `words_of` returns.
"""

import re
import unicodedata
from functools import lru_cache

from svmstudio.files.readers.limits import MOST_COLUMNS

_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[^\W\d_][^\WA-Z\d_]*|\d+|#")
_LATIN_ACCENT = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")
_LONGEST_NAME = 100


@lru_cache(maxsize=MOST_COLUMNS)
def words_of(name: str) -> str:
    """Return a name's words in lower case, without accents. `RowNumber` and `row_number` both give "row number"."""
    plain = _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", name[:_LONGEST_NAME]))
    return " ".join(_WORD.findall(unicodedata.normalize("NFC", plain))).lower()


def _either(words: str) -> str:
    """Return a pattern for any one of these words. An underscore stands for a space that may be left out."""
    return f"(?:{'|'.join(words.split()).replace('_', ' ?')})"


def _label_name(words: str) -> re.Pattern[str]:
    """Return the pattern of these words, alone or as in `true_label`, `is_spam` and `target_name`."""
    before = _either("true actual gold is has class target binary y")
    after = _either("name type id code num encoded enc text str true train test att attribute var variable value flag")
    return re.compile(f"(?:{before} ?)?{_either(words)}(?: ?{after})?")


LABEL = _label_name(
    "labels? lbl targets? outcome ground_truth dependent_variable ziel zielvariable zielwert etiqueta objetivo "
    "etiquette cible etichetta rotulo alvo etykieta etiket hedef метка цель 标签 標籤 目标 ラベル 目的変数 레이블 라벨"
)
CLASS = _label_name(
    "class classes classification klasse clase classe klasa klass trida sinif kelas класс клас "
    "类别 類別 分类 クラス 클래스"
)
Y = _label_name("y")
USUAL_OUTCOME = _label_name(
    "diagnosis species survived churn churned exited attrition fraud spam result response diagnose diagnostico "
    "diagnostic diagnosi especie espece ergebnis resultado resultat risultato wynik диагноз результат 诊断 结果 "
    "category output"
)
CATEGORY = re.compile(
    "(?:.* )?"
    + _either("category type kind group cluster variety cultivar breed genre grade digit letter activity kategorie")
)
"""Names that suit a label of several classes, but are too common among features to settle which is the label."""
_OF_TEXTS = _label_name("sentiment polarity topic tag author")
LABEL_OF_TEXTS = re.compile("|".join(each.pattern for each in (LABEL, CLASS, CATEGORY, _OF_TEXTS)))
NORMAL = _label_name("normal inliers? ok good benign healthy genuine legit legitimate nominal regular")
NOVEL = _label_name(
    "novel novelty outliers? anomaly anomalous abnormal fraud attack fault faulty defect defective failure malignant"
)

_RECORD = _either(
    "patient pat subject subj participant respondent person student pupil roll employee emp customer cust client user "
    "member passenger account acct order invoice ticket transaction loan policy claim application product item sample "
    "specimen case record serial phone image session kunden? patienten probanden proben matrikel personal paciente "
    "cliente"
)
_NUMBER = _either("number num no nr nbr nummer numero code key #")
# English words that end in "id" are honest features: acid, lipid, amountpaid, thyroid.
_NOT_AN_ID = _either(
    "ac lip pa b hum o flu liqu sol val rap gr m a hybr cov orch turb morb aph pyram rig k sk l "
    "res squ chlor fluor brom sulf glycer pept"
)

IDENTIFIER = re.compile(rf"(?:.* )?(?:id|uuid|guid|identifier|identifiant|{_RECORD}id)(?: .*)?")
RECORD_NUMBER = re.compile(
    rf"{_RECORD}(?: ?{_NUMBER})+|id ?(?:{_RECORD}|{_NUMBER}|\w*(?:ente|ario))|(?!.*{_NOT_AN_ID}id$)\w+id"
    rf"|{_either('mrn ssn seqn key pk kennung matricula identificador идентификатор 编号 編號 学号')}"
)
ROW_NUMBER = re.compile(
    _either(
        "index idx indice indeks level_0 index_level_0 rows? row_names? obs observation unnamed_0 no nr # s_no s_n "
        "sl_no sr_no lfd_nr laufende_nummer zeile fila ligne lp номер no_п_п индекс 序号 番号 번호"
    )
    + rf"(?: \d)?|{_either('row line obs observation seq sequence index entry')} ?(?:{_NUMBER}|index|idx)"
)
PERHAPS_ROW_NUMBER = re.compile(
    rf"{_RECORD}|{_NUMBER}|{_either('i c_0 point pt example instance entry line rec seq counter sr sl run trial')}"
    rf"(?: ?{_NUMBER})?"
)
QUANTITY = re.compile(
    rf"(?:.* )?{_either('x t n times? seconds? minutes? hours? days? weeks? months? years? age dose step size')}"
    "(?: .*)?"
)

_DATE = _either(
    r"\w*(?<!up)(?<!candi)(?<!vali)date datetime dob birthday \w*datum fecha дата tarih \w*日期 日付 날짜 yyyymm(?:dd)?"
)
DATE = re.compile(rf"(?!.*to date)(?:.* )?{_DATE}(?: .*)?|{_either('day month week period tag dia jour data dt')}")
_DURATION = _either("diff difference delta gap interval since")
TIMESTAMP = re.compile(rf"(?!.*\b{_DURATION}\b)(?:.* )?{_either('time_stamp zeitstempel horodatage 时间戳')}(?: .*)?")
_TIME = _either(".*time ts epoch unix utc created updated modified at when zeit hora heure время 时间")
TIME = re.compile(rf"(?:.* )?{_TIME}(?: .*)?")

SPLIT = re.compile(
    rf"(?:is ?|in ?)?{_either('train train_test train_or_test hold_out held_out split set subset partition')}"
    r"(?: ?(?:set|flag|split))?|(?:is ?|in ?)(?:training|test|testing|val|valid ?set|validation)(?: ?set)?"
    r"|(?:training|test|validation|data) ?(?:set|split)|test ?flag"
)
FOLD = re.compile(r"(?:k ?|cv ?)?fold(?: ?(?:number|no|index))?")
REMARKS = re.compile(
    _either(
        "remarks? notes? comments? bemerkung(?:en)? anmerkung(?:en)? kommentare? notiz(?:en)? remarques? commentaires? "
        "observaciones comentarios? notas observacoes uwagi opmerkingen примечани[ея] комментарий 备注 備考"
    )
)
